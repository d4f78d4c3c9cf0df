#pragma once

#include <QMainWindow>

namespace kindred {

class Banner;
class GalleryPage;
class Labeler;
class LargeView;
class ProjectActions;
class RunList;
class RunPanel;
class SourceTree;
class Workspace;

/// The parts of the window that commands act on.
struct WindowParts {
    Workspace* workspace = nullptr;
    Banner* banner = nullptr;
    ProjectActions* project = nullptr;
    GalleryPage* gallery = nullptr;
    Labeler* labeler = nullptr;
    SourceTree* sources = nullptr;
    RunPanel* runPanel = nullptr;
    RunList* runList = nullptr;
    LargeView* largeView = nullptr;
};

/// Fills the window's menus and toolbar, and keeps each command enabled only while it can act.
class Menus : public QObject {
    Q_OBJECT

public:
    Menus(QMainWindow& window, const WindowParts& parts, const QList<QAction*>& panels);

    void compareMethods() const;

private:
    /// Enabled while a project is open and `possible`, if given, is true.
    QAction* addCommand(QMenu* menu, const QString& text, const QKeySequence& keys,
                        const std::function<void()>& act, std::function<bool()> possible = {});
    void addFileMenu();
    void addEditMenu(QMenu* menu);
    void addClassCommands(QMenu* menu);
    void addTaskSwitch(QMenu* menu);
    void addConcepts(QMenu* menu);
    /// The search by words has its command in `edit`.
    void addRunMenu(QMenu* edit);
    void addRoundCommands(QMenu* menu);
    void addHistoryCommands(QMenu* menu);
    void addTabs(QMenu* menu);
    void addWhereCommands(QMenu* menu);
    void addWordBox(QMenu* menu);
    void addHelpMenu();
    void addViewMenu(const QList<QAction*>& panels);
    void addLookCommands(QMenu* menu);
    static void addTool(QToolBar& tools, QAction* action, const QString& icon, const QString& text,
                        Qt::ToolButtonStyle style = Qt::ToolButtonTextBesideIcon);
    /// Gives the action the text that suits the current task, and hides it where that is empty.
    /// Without `inSort` it has Find's there.
    void nameByTask(QAction* action, const QString& inFind, const QString& inDrift,
                    const std::optional<QString>& inSort = {});
    void refresh();

    QMainWindow* m_window;
    WindowParts m_parts;
    QToolBar* m_tools;

    std::vector<std::pair<QAction*, std::function<bool()>>> m_conditions;
};

} // namespace kindred
