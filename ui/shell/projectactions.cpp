#include "ui/shell/projectactions.h"

#include "base/errors.h"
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

constexpr auto kProjectFilter = "Kindred projects (*.kindred)"_L1;
constexpr auto kListPatterns = "*.csv *.tsv *.txt *.json"_L1;
constexpr auto kListFilter = "Lists (*.csv *.tsv *.txt);;All files (*)"_L1;

QString relinkButton()
{
    return u"Relin&k…"_s;
}

} // namespace

ProjectActions::ProjectActions(Workspace& workspace, Banner& banner, QWidget* window)
    : QObject(window), m_workspace(&workspace), m_banner(&banner), m_window(window),
      m_exports(new ExportFlow(workspace.session(), banner, this))
{
    connect(m_exports, &ExportFlow::announced, this, &ProjectActions::announced);
    connect(&workspace, &Workspace::moved, this, [this] {
        Q_EMIT announced(u"The project is now in %1"_s.arg(m_workspace->project().path()));
    });
    connect(&workspace.session().book(), &LabelBook::orphaned, this, [this] {
        const QString text =
            u"Another picture has taken the name of %1. Each such label is set aside until its own picture is back."_s
                .arg(countText(m_workspace->session().book().orphans().size(), u"labeled image"_s));
        m_banner->offer(text, u"&Show them"_s,
                        [this] { OrphansDialog(m_workspace->session(), m_window).exec(); });
    });
    connect(
        &workspace.project(), &ProjectSession::folderMissing, this,
        [this](const QString& root, const QString& message) {
            m_banner->offer(
                message +
                    u" Plug its disk in or, if it has moved, relink it. Its labels and features are kept."_s,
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
            m_banner->offer(
                u"This is a new project. You have labels for this folder in “%1”."_s.arg(
                    projectTitle(earlier)),
                u"&Open that one"_s, [this, earlier] { open(earlier); });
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
    const QString text = u"%1 Its labels were backed up on %2."_s.arg(
        messageOf(damage), time.toString(u"yyyy-MM-dd 'at' hh:mm"_s));
    m_banner->offer(text, u"Re&store"_s, [this, project] {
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
                ? u"20 sandals are picked. The rest are ranked once the images are embedded."_s
                : u"Two of the three cameras are faulty. Press Run to see how."_s);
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
            m_banner->add(u"To work on a video, open or add the folder that holds it."_s);
        } else if (hasImageSuffix(path)) {
            images << ItemId::of(normalPath(path));
        } else if (info.suffix() == "npy"_L1) {
            featureFiles << path;
        } else if (QDir::match(kListPatterns, info.fileName())) {
            Q_EMIT labelListGiven(path);
        } else {
            m_banner->add(
                u"%1 is not a folder, an image, a list of labels or a project."_s.arg(path));
        }
    }
    if (!featureFiles.isEmpty() &&
        m_banner->check(m_workspace->session().useFeatureFiles(featureFiles))) {
        Q_EMIT announced(u"%1 takes the place of the encoder."_s.arg(
            m_workspace->session().settings().encoder.name));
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
    open(QFileDialog::getExistingDirectory(m_window, u"Open a folder of images"_s, startFolder()));
}

void ProjectActions::chooseProjectToOpen()
{
    open(
        QFileDialog::getOpenFileName(m_window, u"Open a project"_s, startFolder(), kProjectFilter));
}

void ProjectActions::chooseFolderToAdd()
{
    const QString folder =
        QFileDialog::getExistingDirectory(m_window, u"Add a folder to the pool"_s, startFolder());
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
        m_window, u"Where is “%1” now?"_s.arg(QFileInfo(root).fileName()), start.filePath());
    if (!folder.isEmpty() && m_banner->check(m_workspace->relink(root, folder))) {
        m_banner->clear();
        Q_EMIT announced(u"Relinked to %1"_s.arg(folder));
    }
}

void ProjectActions::chooseTruthFile()
{
    const QString file = QFileDialog::getOpenFileName(
        m_window, u"Choose a truth file, with the columns path and label"_s, startFolder(),
        kListFilter);
    if (!file.isEmpty()) {
        m_banner->check(m_workspace->session().setTruth({.file = file}));
    }
}

void ProjectActions::chooseFeatureFiles()
{
    take(QFileDialog::getOpenFileNames(m_window,
                                       u"Choose features to use in place of the encoder"_s,
                                       startFolder(), u"NumPy files (*.npy)"_s));
}

void ProjectActions::chooseLabelList()
{
    Q_EMIT labelListGiven(QFileDialog::getOpenFileName(
        m_window, u"Import labels from a list"_s, startFolder(),
        u"Lists and COCO boxes (%1);;All files (*)"_s.arg(kListPatterns)));
}

void ProjectActions::chooseDetections()
{
    Q_EMIT labelListGiven(QFileDialog::getOpenFileName(m_window, u"Choose MegaDetector’s output"_s,
                                                       startFolder(), u"JSON files (*.json)"_s));
}

void ProjectActions::chooseClassFolders()
{
    Q_EMIT classFoldersGiven(QFileDialog::getExistingDirectory(
        m_window, u"Choose the folder that holds the class folders"_s, startFolder()));
}

void ProjectActions::chooseExamples()
{
    take(QFileDialog::getOpenFileNames(m_window, u"Choose example images"_s, startFolder(),
                                       u"Images (*.%1)"_s.arg(imageSuffixes().join(u" *."_s))));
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
    const QString file = chooseTarget(u"Save the project as"_s, kProjectFilter,
                                      QFileInfo(m_workspace->project().path()).fileName());
    if (!file.isEmpty()) {
        m_banner->check(m_workspace->saveAs(file));
    }
}

void ProjectActions::exportLabels()
{
    const QString file = chooseTarget(u"Export labels"_s, u"CSV files (*.csv)"_s, u"labels.csv"_s);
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
