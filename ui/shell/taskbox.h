#pragma once

#include "session/tasksession.h"
#include "ui/shell/labeler.h"
#include "ui/widgets/banner.h"

#include <QComboBox>

namespace kindred {

/// Chooses among the project's concepts in Find, among its classes in Sort, and among its
/// references in Drift.
class TaskBox : public QComboBox {
    Q_OBJECT

public:
    TaskBox(TaskSession& session, Labeler& labeler, Banner& banner);

    /// Each of these three asks first.
    void add();
    void rename();
    void remove();
    void goToNext();

private:
    /// "concept", "class" or "reference".
    QString noun() const;
    void choose(int index);
    Result<QList<NamedTask>> choices() const;
    void refresh();

    TaskSession* m_session;
    Labeler* m_labeler;
    Banner* m_banner;
};

} // namespace kindred
