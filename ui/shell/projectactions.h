#pragma once

#include "session/workspace.h"
#include "ui/exports/exportflow.h"

namespace kindred {

/// The commands that open, extend, save and export a project, with their file dialogs.
class ProjectActions : public QObject {
    Q_OBJECT

public:
    ProjectActions(Workspace& workspace, Banner& banner, QWidget* window);

    /// A project file, a folder of images, or a saved model to apply.
    void open(const QString& path);
    void openSample(Task task);
    /// Opens a project among `paths`, adds their folders, offers to apply a model, and reports the
    /// rest by signals.
    void take(const QStringList& paths);

    void chooseFolderToOpen();
    void chooseProjectToOpen();
    void chooseFolderToAdd();
    /// Asks where the pool's folder `root` is now.
    void chooseNewPlace(const QString& root);
    void chooseTruthFile();
    void chooseFeatureFiles();
    void saveAs();
    /// `selection` is the gallery's.
    void chooseExport(const Items& selection);
    /// Without a model, it offers the one last exported or applied.
    void applyModel(const QString& model = {});
    void watchFolder();
    void exportLabels();
    bool exporting() const { return m_exports->active(); }
    void chooseExamples();
    void chooseLabelList();
    void chooseClassFolders();
    void chooseDetections();

Q_SIGNALS:
    /// Something is done that does not show otherwise.
    void announced(const QString& text);
    void examplesGiven(const Items& images);
    /// Both may be empty, where a dialog was cancelled.
    void labelListGiven(const QString& file);
    void classFoldersGiven(const QString& parent);

private:
    QString startFolder() const;
    /// The one that was last exported or applied. It may be empty.
    QString lastModel() const;
    void offerBackup(const QString& project, const Error& damage);
    QString chooseTarget(const QString& title, const QString& filter, const QString& name);

    Workspace* m_workspace;
    Banner* m_banner;
    QWidget* m_window;
    ExportFlow* m_exports;
    ExportRequest m_lastExport;
};

} // namespace kindred
