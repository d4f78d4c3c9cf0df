#include "project/inputfiles.h"

#include "base/errors.h"
#include "dataset/truth.h"
#include "features/npy.h"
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

constexpr auto kListsSetting = "lists"_L1;

Result<QStringList> rememberedLists(const Project& project)
{
    return project.setting(kListsSetting).transform([](const QByteArray& stored) {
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

QStringList filesReadBy(const RunSettings& settings)
{
    QStringList files =
        groupByNames().contains(settings.groupBy) ? QStringList() : QStringList{settings.groupBy};
    if (!settings.detections.isEmpty()) {
        files << settings.detections;
    }
    for (const FeatureFile& file : settings.encoder.featureFiles) {
        files << file.path << rowListFor(file.path);
    }
    return files;
}

Result<QStringList> inputFilesOf(const Project& project)
{
    TRY_ASSIGN(QStringList files, rememberedLists(project));
    TRY_ASSIGN(const QList<RunSummary> runs, project.runs());
    for (const RunSummary& run : runs) {
        files << run.sources << filesReadBy(run.settings);
    }
    TRY_ASSIGN(QList<NamedTask> tasks, project.allTasks());
    tasks << NamedTask{TaskId::Sort, {}};
    for (const NamedTask& known : std::as_const(tasks)) {
        TRY_ASSIGN(const QByteArray truth, project.setting(truthSetting(known.taskId)));
        TRY_ASSIGN(const RunSettings settings, project.runSettings(known.taskId));
        files << TruthSource::decode(truth).file << filesReadBy(settings);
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
                     kListsSetting,
                     QJsonDocument(QJsonArray::fromStringList(all)).toJson(QJsonDocument::Compact));
}

} // namespace kindred
