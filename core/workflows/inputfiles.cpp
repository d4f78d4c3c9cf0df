#include "workflows/inputfiles.h"

#include "project/recovery.h"
#include "project/runformat.h"
#include "workflows/grouping.h"
#include "workflows/truth.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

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
    auto files = rememberedLists(project);
    const auto runs = files.and_then([&](const QStringList&) { return project.runs(); });
    const auto concepts = runs.and_then([&](const QList<Run>&) { return project.concepts(); });
    if (!concepts) {
        return passOn(concepts);
    }
    for (const Run& run : *runs) {
        *files << run.sources << listsIn(run.settings.groupBy);
    }
    for (const Concept& known : *concepts + QList<Concept>{{Question::Drift, {}}}) {
        const auto truth = project.setting(truthSetting(known.question));
        const auto settings = project.setting(settingFor(known.question));
        if (!truth || !settings) {
            return passOn(truth ? settings : truth);
        }
        *files << TruthSource::decode(*truth).file
               << listsIn(settingsFrom(QJsonDocument::fromJson(*settings).object(),
                                       taskOf(known.question))
                              .groupBy);
    }
    return filesAmong(*files) << project.path() << backupsOf(project.path());
}

Result<> rememberLists(Project& project, const QStringList& sources)
{
    return rememberedLists(project).and_then([&](const QStringList& known) {
        QStringList all = known + filesAmong(sources);
        all.removeDuplicates();
        return all == known
                   ? Result<>()
                   : project.setSetting(kSetting, QJsonDocument(QJsonArray::fromStringList(all))
                                                      .toJson(QJsonDocument::Compact));
    });
}

} // namespace kindred
