#include "project/inputfiles.h"

#include "base/errors.h"
#include "dataset/truth.h"
#include "project/recovery.h"
#include "project/runformat.h"
#include "results/groups.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kSetting = "lists"_L1;

Result<QStringList> rememberedLists(const Project& project)
{
    return project.setting(kSetting).transform([](const QByteArray& stored) {
        return QJsonDocument::fromJson(stored).toVariant().toStringList();
    });
}

QStringList filesAmong(QStringList paths)
{
    paths.removeDuplicates();
    paths.removeIf([](const QString& path) { return !QFileInfo(path).isFile(); });
    return paths;
}

} // namespace

QStringList listsIn(const QString& groupBy)
{
    return groupByNames().contains(groupBy) ? QStringList() : QStringList{groupBy};
}

Result<QStringList> inputFilesOf(const Project& project)
{
    TRY_ASSIGN(auto files, rememberedLists(project));
    TRY_ASSIGN(const auto runs, project.runs());
    TRY_ASSIGN(const auto concepts, project.concepts());
    for (const Run& run : runs) {
        files << run.sources << listsIn(run.settings.groupBy);
    }
    for (const Concept& known : concepts + QList<Concept>{{TaskId::Drift, {}}}) {
        const auto truth = project.setting(truthSetting(known.taskId));
        const auto settings = project.setting(settingFor(known.taskId));
        if (!truth || !settings) {
            return passOn(truth ? settings : truth);
        }
        files << TruthSource::decode(*truth).file
              << listsIn(
                     settingsFrom(QJsonDocument::fromJson(*settings).object(), taskOf(known.taskId))
                         .groupBy);
    }
    return filesAmong(files) << project.path() << backupsOf(project.path());
}

Result<> rememberLists(Project& project, const QStringList& sources)
{
    TRY_ASSIGN(const QStringList& known, rememberedLists(project));
    QStringList all = known + filesAmong(sources);
    all.removeDuplicates();
    return all == known
               ? Result<>()
               : project.setSetting(
                     kSetting,
                     QJsonDocument(QJsonArray::fromStringList(all)).toJson(QJsonDocument::Compact));
}

} // namespace kindred
