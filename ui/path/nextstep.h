#pragma once

#include "session/workspace.h"
#include "ui/gallery/views.h"

namespace kindred {

/// The one thing that is most worth doing now.
struct NextStep {
    enum class Kind : std::uint8_t { None, Show, Run, StartAudit, Export };

    Kind kind = Kind::None;
    /// What its button says, and why it is worth it.
    QString title{};
    QString reason{};
    /// For `Kind::Show`.
    View view = View::All;
};

/// `view` is the one on show.
NextStep nextStepOf(const Workspace& workspace, View view);

/// The part of the Check stage that is due.
View dueCheck(const TaskSession& session);

} // namespace kindred
