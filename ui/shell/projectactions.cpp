#include "ui/shell/projectactions.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "dataset/scanner.h"
#include "models/modelfolder.h"
#include "platform/locations.h"
#include "platform/paths.h"
#include "project/recovery.h"
#include "ui/exports/applydialog.h"
#include "ui/exports/exportdialog.h"
#include "ui/shell/recent.h"
#include "ui/sources/orphansdialog.h"
#include "ui/watch/watchdialog.h"

#include <QFileDialog>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kListPatterns = "*.csv *.tsv *.txt *.json"_L1;

QString projectFilter()
{
    return tr("Kindred projects (*.kindred)");
}

QString relinkButton()
{
    return tr("Relin&k…");
}

} // namespace

ProjectActions::ProjectActions(Workspace& workspace, Banner& banner, QWidget* window)
    : QObject(window), m_workspace(&workspace), m_banner(&banner), m_window(window),
      m_exports(new ExportFlow(workspace.session(), banner, this))
{
    connect(m_exports, &ExportFlow::announced, this, &ProjectActions::announced);
    connect(&workspace, &Workspace::moved, this, [this] {
        Q_EMIT announced(tr("The project is now in %1").arg(m_workspace->project().path()));
    });
    connect(&workspace.session().book(), &LabelBook::orphaned, this, [this] {
        const QString text = tr("Another picture has taken the name of %1. Each such label is set "
                                "aside until its own picture is back.")
                                 .arg(countText(m_workspace->session().book().orphans().size(),
                                                tr("labeled image")));
        m_banner->offer(text, tr("&Show them"),
                        [this] { OrphansDialog(m_workspace->session(), m_window).exec(); });
    });
    connect(&workspace.project(), &ProjectSession::folderMissing, this,
            [this](const QString& root, const QString& message) {
                m_banner->offer(message + tr(" Plug its disk in or, if it has moved, relink it. "
                                             "Its labels and features are kept."),
                                relinkButton(), [this, root] { chooseNewPlace(root); });
            });
    connect(&workspace.project().pool(), &Pool::changed, this, [this] {
        if (std::ranges::none_of(m_workspace->project().pool().folders(), &Pool::Folder::missing)) {
            m_banner->withdrawOffer(relinkButton());
        }
    });
}

void ProjectActions::open(const QString& path)
{
    if (!path.isEmpty() && taskOfModel(path)) {
        take({path});
    } else if (!path.isEmpty()) {
        m_banner->clear();
        if (const auto opened = m_workspace->open(path); !opened) {
            offerBackup(QFileInfo(path).absoluteFilePath(), opened.error());
        } else if (const QString earlier =
                       QFileInfo(path).isDir() ? recentProjectOf(normalPath(path)) : QString();
                   !earlier.isEmpty()) {
            m_banner->offer(tr("This is a new project. You have labels for this folder in “%1”.")
                                .arg(projectTitle(earlier)),
                            tr("&Open that one"), [this, earlier] { open(earlier); });
        }
    }
}

void ProjectActions::offerBackup(const QString& project, const Error& damage)
{
    const QDateTime time = damage.kind == Error::Kind::Damaged ? backupTime(project) : QDateTime();
    if (time.isNull()) {
        m_banner->add(messageOf(damage));
        return;
    }
    const QString text = tr("%1 Its labels were backed up on %2.")
                             .arg(messageOf(damage), time.toString(u"yyyy-MM-dd 'at' hh:mm"_s));
    m_banner->offer(text, tr("Re&store"), [this, project] {
        const auto summary = restoreProject(project);
        if (summary) {
            open(project);
        }
        m_banner->add(summary ? *summary : messageOf(summary.error()));
    });
}

void ProjectActions::openSample(Task task)
{
    m_banner->clear();
    if (m_banner->check(m_workspace->openSample(task))) {
        Q_EMIT announced(
            task == Task::Find
                ? tr("20 sandals are picked. The rest are ranked once the images are embedded.")
                : tr("Two of the three cameras are faulty. Press Run to see how."));
    }
}

void ProjectActions::take(const QStringList& paths)
{
    Items images;
    QStringList featureFiles;
    for (const QString& path : paths) {
        const QFileInfo info(path);
        if (taskOfModel(path)) {
            // The file manager waits until the drop has returned.
            QTimer::singleShot(0, this, [this, path] { applyModel(path); });
        } else if (info.isDir() && m_workspace->project().isOpen()) {
            m_banner->check(m_workspace->addFolder(path));
        } else if (info.isDir() || info.suffix() == "kindred"_L1) {
            open(path);
        } else if (hasVideoSuffix(path)) {
            m_banner->add(tr("To work on a video, open or add the folder that holds it."));
        } else if (hasImageSuffix(path)) {
            images << ItemId::of(normalPath(path));
        } else if (info.suffix() == "npy"_L1) {
            featureFiles << path;
        } else if (QDir::match(kListPatterns, info.fileName())) {
            Q_EMIT labelListGiven(path);
        } else {
            m_banner->add(
                tr("%1 is not a folder, an image, a list of labels or a project.").arg(path));
        }
    }
    if (!featureFiles.isEmpty() &&
        m_banner->check(m_workspace->session().useFeatureFiles(featureFiles))) {
        Q_EMIT announced(tr("%1 takes the place of the encoder.")
                             .arg(m_workspace->session().settings().encoder.name));
    }
    if (!images.isEmpty()) {
        Q_EMIT examplesGiven(images);
    }
}

QString ProjectActions::startFolder() const
{
    const QStringList roots = m_workspace->project().pool().roots();
    const bool bundled = roots.isEmpty() || isInside(roots.last(), normalPath(installedPath({})));
    return bundled ? QDir::currentPath() : QFileInfo(roots.last()).path();
}

void ProjectActions::chooseFolderToOpen()
{
    open(QFileDialog::getExistingDirectory(m_window, tr("Open a folder of images"), startFolder()));
}

void ProjectActions::chooseProjectToOpen()
{
    open(QFileDialog::getOpenFileName(m_window, tr("Open a project"), startFolder(),
                                      projectFilter()));
}

void ProjectActions::chooseFolderToAdd()
{
    const QString folder =
        QFileDialog::getExistingDirectory(m_window, tr("Add a folder to the pool"), startFolder());
    if (!folder.isEmpty()) {
        m_banner->check(m_workspace->addFolder(folder));
    }
}

void ProjectActions::chooseNewPlace(const QString& root)
{
    QFileInfo start(root);
    while (!start.isDir()) {
        start.setFile(start.path());
    }
    const QString folder = QFileDialog::getExistingDirectory(
        m_window, tr("Where is “%1” now?").arg(QFileInfo(root).fileName()), start.filePath());
    if (!folder.isEmpty() && m_banner->check(m_workspace->relink(root, folder))) {
        m_banner->clear();
        Q_EMIT announced(tr("Relinked to %1").arg(folder));
    }
}

void ProjectActions::chooseTruthFile()
{
    const QString file = QFileDialog::getOpenFileName(
        m_window, tr("Choose known answers, with the columns path and label"), startFolder(),
        tr("Lists (*.csv *.tsv *.txt);;All files (*)"));
    if (!file.isEmpty()) {
        m_banner->check(m_workspace->session().setTruth({.file = file}));
    }
}

void ProjectActions::chooseFeatureFiles()
{
    take(QFileDialog::getOpenFileNames(m_window,
                                       tr("Choose features to use in place of the encoder"),
                                       startFolder(), tr("NumPy files (*.npy)")));
}

void ProjectActions::chooseLabelList()
{
    Q_EMIT labelListGiven(QFileDialog::getOpenFileName(
        m_window, tr("Import labels from a list"), startFolder(),
        tr("Lists and COCO boxes (%1);;All files (*)").arg(kListPatterns)));
}

void ProjectActions::chooseDetections()
{
    Q_EMIT labelListGiven(QFileDialog::getOpenFileName(m_window, tr("Choose MegaDetector’s output"),
                                                       startFolder(), tr("JSON files (*.json)")));
}

void ProjectActions::chooseClassFolders()
{
    Q_EMIT classFoldersGiven(QFileDialog::getExistingDirectory(
        m_window, tr("Choose the folder that holds the class folders"), startFolder()));
}

void ProjectActions::chooseExamples()
{
    take(QFileDialog::getOpenFileNames(m_window, tr("Choose example images"), startFolder(),
                                       tr("Images (*.%1)").arg(imageSuffixes().join(u" *."_s))));
}

QString ProjectActions::chooseTarget(const QString& title, const QString& filter,
                                     const QString& name)
{
    QFileDialog dialog(m_window, title, startFolder(), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(name).suffix());
    dialog.selectFile(name);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

void ProjectActions::saveAs()
{
    const QString file = chooseTarget(tr("Save the project as"), projectFilter(),
                                      QFileInfo(m_workspace->project().path()).fileName());
    if (!file.isEmpty()) {
        m_banner->check(m_workspace->saveAs(file));
    }
}

void ProjectActions::exportLabels()
{
    const QString file =
        chooseTarget(tr("Export labels"), tr("CSV files (*.csv)"), u"labels.csv"_s);
    const ExportRequest request{{{Output::LabelList, file}}};
    if (!file.isEmpty() && m_banner->check(m_workspace->project().checkExport(request))) {
        m_exports->start(request);
    }
}

void ProjectActions::chooseExport(const Items& selection)
{
    m_lastExport.selection = selection;
    ExportDialog dialog(m_workspace->session(), m_lastExport, startFolder(), m_window);
    if (dialog.exec() == QDialog::Accepted) {
        m_lastExport = dialog.request();
        m_exports->start(m_lastExport);
    }
}

void ProjectActions::applyModel(const QString& model)
{
    m_banner->clear();
    ApplyDialog(*m_workspace, model.isEmpty() ? lastModel() : model, startFolder(), m_window)
        .exec();
}

void ProjectActions::watchFolder()
{
    WatchDialog(*m_workspace, lastModel(), startFolder(), m_window).exec();
}

QString ProjectActions::lastModel() const
{
    const auto& applied = m_workspace->session().runs().ranking().run.applied;
    return m_lastExport.targets.value(Output::ModelFolder, applied ? applied->model : QString());
}

} // namespace kindred
