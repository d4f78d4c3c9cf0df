#pragma once

#include <QDialog>

class QKeySequenceEdit;
class QLabel;
class QMainWindow;
class QTreeWidget;

namespace kindred {

/// Gives each command in the window's menus the key that `keyFor` names.
void applyKeys(const QMainWindow& window);

/// Lets a person change the key of any command that has one.
class KeyDialog : public QDialog {
    Q_OBJECT

public:
    explicit KeyDialog(QMainWindow& window);

private:
    void change(const QKeySequence& key);
    void showKeys();

    QMainWindow* m_window;
    /// A row of the table for each.
    QList<QAction*> m_commands;
    QTreeWidget* m_table;
    QKeySequenceEdit* m_key;
    QLabel* m_problem;
};

} // namespace kindred
