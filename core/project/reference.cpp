#include "project/reference.h"

#include "base/errors.h"
#include "project/runformat.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace kindred {

Result<ReferenceFolders> ReferenceFolders::load(const Project& project, TaskId taskId)
{
    ReferenceFolders folders;
    TRY_ASSIGN(const auto references,
               taskOf(taskId) == Task::Drift ? project.tasks(Task::Drift) : QList<NamedTask>());
    for (const NamedTask& reference : references) {
        TRY_ASSIGN(const QByteArray stored, project.setting(referenceSetting(reference.taskId)));
        (reference.taskId == taskId ? folders.own : folders.others)
            << QJsonDocument::fromJson(stored).toVariant().toStringList();
    }
    return folders;
}

Result<> setReferenceFolders(Project& project, TaskId taskId, QStringList folders)
{
    folders.removeDuplicates();
    return project.setSetting(
        referenceSetting(taskId),
        QJsonDocument(QJsonArray::fromStringList(folders)).toJson(QJsonDocument::Compact));
}

Label labelIn(const Labels& labels, const QStringList& folders, ItemId item)
{
    return labels.value(item, isInsideAny(item, folders) ? Label::Reference : Label::None);
}

Items referenceIn(const Labels& labels, const QStringList& folders, const Items& pool)
{
    Items items;
    std::ranges::copy_if(
        folders.isEmpty() ? Items() : pool, std::back_inserter(items),
        [&](ItemId item) { return isInsideAny(item, folders) && !labels.contains(item); });
    return items + itemsWith(labels, Label::Reference);
}

Items comparedIn(const Labels& labels, const ReferenceFolders& folders, Items pool)
{
    pool.removeIf([&, all = folders.own + folders.others](ItemId item) {
        return labelIn(labels, all, item) == Label::Reference;
    });
    return pool;
}

} // namespace kindred
