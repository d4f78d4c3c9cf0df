#pragma once

#include "session/workspace.h"
#include "ui/shell/menus.h"

class QStackedWidget;

namespace kindred {

class Panels;
struct Changes;

/// Puts the window's parts in their places and connects them.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `workspace` must outlive the window.
    explicit MainWindow(Workspace& workspace);

    /// A project file or a folder.
    void open(const QString& path) const;
    /// For a signal, which no one is there to answer a question about.
    void closeWithoutAsking();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void showProject();
    bool confirmQuit(const QString& loss);
    void tellOfChanges(const Changes& changes);
    /// In Find, the gallery also shows the images most like them.
    void takeExamples(const Items& images);

    WindowParts m_parts;
    QStackedWidget* m_pages;
    Panels* m_panels = nullptr;
    bool m_asksBeforeLoss = true;
};

} // namespace kindred
