#include "ui/shell/projectactions.h"

#include "base/locations.h"
#include "images/scanner.h"

#include <QFileDialog>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kProjectFilter = "Kindred projects (*.kindred)"_L1;

} // namespace

ProjectActions::ProjectActions(Workspace& workspace, Banner& banner, QWidget* window)
    : QObject(window), m_workspace(&workspace), m_banner(&banner), m_window(window)
{
}

void ProjectActions::open(const QString& path)
{
    if (!path.isEmpty()) {
        m_banner->clear();
        m_banner->check(m_workspace->open(path));
    }
}

void ProjectActions::openSample(Task task)
{
    m_banner->clear();
    if (m_banner->check(m_workspace->openSample(task))) {
        Q_EMIT announced(task == Task::Find
                             ? u"20 sandals are picked. Press Run to find the rest."_s
                             : u"Two of the three cameras are faulty. Press Run to see how."_s);
    }
}

QStringList ProjectActions::takeDropped(const QStringList& paths)
{
    QStringList images;
    for (const QString& path : paths) {
        const QFileInfo info(path);
        if (info.isDir()) {
            m_banner->check(m_workspace->addFolder(path));
        } else if (info.suffix() == "kindred"_L1) {
            open(path);
        } else if (imageSuffixes().contains(info.suffix().toLower())) {
            images << normalPath(path);
        } else {
            m_banner->add(u"%1 is not a folder, an image or a project."_s.arg(path));
        }
    }
    return images;
}

QString ProjectActions::startFolder() const
{
    const QStringList roots = m_workspace->pool().roots();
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

void ProjectActions::chooseTruthFile()
{
    const QString file = QFileDialog::getOpenFileName(
        m_window, u"Choose a truth file, with the columns path and label"_s, startFolder(),
        u"Lists (*.csv *.tsv *.txt);;All files (*)"_s);
    if (!file.isEmpty()) {
        m_banner->check(m_workspace->setTruth({.file = file}));
    }
}

QStringList ProjectActions::chooseImages()
{
    return takeDropped(
        QFileDialog::getOpenFileNames(m_window, u"Choose example images"_s, startFolder(),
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
                                      QFileInfo(m_workspace->projectPath()).fileName());
    if (!file.isEmpty() && m_banner->check(m_workspace->saveAs(file))) {
        Q_EMIT announced(u"The project is now in %1"_s.arg(file));
    }
}

void ProjectActions::exportScores()
{
    const QString file = chooseTarget(u"Export scores"_s, u"CSV files (*.csv)"_s, u"scores.csv"_s);
    if (!file.isEmpty() && m_banner->check(m_workspace->exportScores(file))) {
        Q_EMIT announced(u"Wrote %1"_s.arg(file));
    }
}

} // namespace kindred
