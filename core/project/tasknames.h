#pragma once

#include "project/project.h"

namespace kindred {

/// The concept or the reference of that name, in any case of letters. Without a name it is the
/// first of its kind. Empty if the project has none such.
Result<std::optional<TaskId>> findTask(const Project& project, Task task, const QString& name);
/// The same, but one that is missing is added.
Result<TaskId> ensureTask(Project& project, Task task, const QString& name);
/// Of either kind. The error lists those that there are.
Result<TaskId> taskNamed(const Project& project, const QString& name);

} // namespace kindred
