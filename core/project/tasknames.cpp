#include "project/tasknames.h"

#include "base/errors.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

std::optional<TaskId> namedAmong(const QList<NamedTask>& tasks, const QString& name)
{
    const auto found = std::ranges::find_if(tasks, [&](const NamedTask& known) {
        return known.name.compare(name.simplified(), Qt::CaseInsensitive) == 0;
    });
    return found == tasks.end() ? std::nullopt : std::optional(found->taskId);
}

} // namespace

Result<std::optional<TaskId>> findTask(const Project& project, Task task, const QString& name)
{
    TRY_ASSIGN(const QList<NamedTask> tasks, project.tasks(task));
    return name.isEmpty() ? tasks.first().taskId : namedAmong(tasks, name);
}

Result<TaskId> ensureTask(Project& project, Task task, const QString& name)
{
    TRY_ASSIGN(const auto found, findTask(project, task, name));
    return found ? *found : project.addTask(task, name);
}

Result<TaskId> taskNamed(const Project& project, const QString& name)
{
    TRY_ASSIGN(const QList<NamedTask> tasks, project.allTasks());
    if (const auto found = namedAmong(tasks, name)) {
        return *found;
    }
    QStringList names;
    std::ranges::transform(tasks, std::back_inserter(names), &NamedTask::name);
    return fail("%1 has no concept \"%2\". It has: %3.", project.path(), name, names.join(u", "_s));
}

} // namespace kindred
