#pragma once

#include "session/tasksession.h"

#include <QDialog>

class QLineEdit;
class QListWidget;

namespace kindred {

/// Finds a class by typing a part of its name. It also offers Find's concepts, and a new class of
/// the typed name.
class ClassSearch : public QDialog {
    Q_OBJECT

public:
    /// Returns the name, or nothing if it is cancelled. `images` is how many are to get the class.
    static QString ask(const TaskSession& session, qsizetype images, QWidget* parent);

protected:
    /// The arrows move in the list while the keyboard stays in the field.
    void keyPressEvent(QKeyEvent* event) override;

private:
    ClassSearch(const TaskSession& session, QWidget* parent);
    void refill();

    QStringList m_classes;
    QStringList m_concepts;
    QLineEdit* m_text;
    QListWidget* m_matches;
};

} // namespace kindred
