#pragma once

#include "compute/audit/audit.h"
#include "session/workspace.h"
#include "ui/gallery/views.h"

namespace kindred {

/// The answer so far in one sentence, with its range. Before there is one, it says what the job
/// needs. `audit` has measured the result on show, if it is not empty.
QString answerOf(const TaskSession& session, const std::optional<AuditFigures>& audit);

/// "Found 395 images. 91% (85% to 95%) are right, and about 40 (21 to 75) are missed."
QString describeAudit(const AuditFigures& audit, Task task);

/// What a watch has seen, if the gallery is about that: it shows a list of the watch's, or has
/// nothing else. Otherwise it is empty.
QString watchAnswer(const Workspace& workspace, View view);

} // namespace kindred
