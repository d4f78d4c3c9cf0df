#pragma once

#include "ui/shell/menus.h"

namespace kindred {

class StatusStrip;

/// What stands around the gallery: the sidebar, Sort's classes, and the plots, events or watch
/// below it. It decides when each comes and goes.
class Panels : public QObject {
    Q_OBJECT

public:
    Panels(QMainWindow& window, const WindowParts& parts, StatusStrip& status);

    /// They show or hide a panel.
    QList<QAction*> toggles() const;
    /// None is shown before the first project.
    void reveal();
    void saveLayout() const;

Q_SIGNALS:
    void rivalsWanted();

private:
    QDockWidget* addDock(const char* name, const QString& title, QWidget* panel,
                         Qt::DockWidgetArea area);
    /// The panels at the bottom take turns.
    QDockWidget* addBottomDock(const char* name, const QString& title, Qt::Key key, QWidget* panel);
    void showAtBottom(QDockWidget* dock);
    void addSidebar();
    void addClasses();
    void addPlots();
    void addEvents();
    void addWatch();
    void showClasses();
    /// Closes the plots if a run opened them and has ended.
    void foldPlots();

    QMainWindow* m_window;
    WindowParts m_parts;
    StatusStrip* m_status;
    QDockWidget* m_sidebar = nullptr;
    QDockWidget* m_classes = nullptr;
    QDockWidget* m_plots = nullptr;
    QList<QDockWidget*> m_atBottom;
    bool m_plotsOpenedByRun = false;
};

} // namespace kindred
