#pragma once

#include "session/tasksession.h"

#include <QPalette>

namespace kindred {

enum class ColorBy : std::uint8_t { Score, Label, Round, Folder };

/// A color for each row of the catalog.
struct MapColors {
    struct Shade {
        QColor color;
        /// For the legend, which leaves out shades that have none.
        QString name{};
    };

    /// At most 100.
    QList<Shade> shades;
    std::vector<std::uint8_t> shadeOf{};
    /// Where points overlap, the later shade shows. Else any one does.
    bool layered = true;
    /// Rows that are drawn as a sign too: a ring for a pick, a cross for a negative.
    std::vector<std::pair<qsizetype, Label>> signs{};
};

/// The session must have its catalog.
MapColors mapColors(ColorBy by, const TaskSession& session, const QPalette& palette);

} // namespace kindred
