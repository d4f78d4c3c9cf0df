#include "session/projectsession.h"

#include "base/errors.h"
#include "platform/locations.h"
#include "project/inputfiles.h"

#include <QFileInfo>

namespace kindred {

ProjectSession::ProjectSession()
{
    connect(&m_pool, &Pool::problem, this, &ProjectSession::problem);
    connect(&m_explorer, &Explorer::problem, this, &ProjectSession::problem);
    connect(&m_backup, &LabelBackup::problem, this, &ProjectSession::problem);
    connect(&m_pool, &Pool::relisted, this, &ProjectSession::filesChanged);
    connect(this, &ProjectSession::filesChanged, &m_thumbnails, &ThumbnailSupply::outdated);
    connect(&m_pool, &Pool::scanFailed, this, &ProjectSession::onScanFailed);
    connect(&m_pool, &Pool::changed, this, [this] {
        for (const Pool::Folder& folder : m_pool.folders()) {
            if (folder.whole && !folder.missing) {
                m_newFolders.removeAll(folder.root);
            }
        }
    });
}

Result<> ProjectSession::adopt(const Project& project)
{
    follow(project);
    m_newFolders.clear();
    m_pool.clear();
    Q_EMIT m_thumbnails.outdated();
    return syncPool();
}

void ProjectSession::follow(const Project& project)
{
    m_file = project;
    m_othersVersion = project.othersVersion();
    m_backup.setProject(project.path());
}

bool ProjectSession::isUntitled() const
{
    return isInside(path(), untitledProjectFolder());
}

bool ProjectSession::wasWrittenByOthers()
{
    const auto version = m_file ? m_file->othersVersion() : std::nullopt;
    return version && std::exchange(m_othersVersion, version) != version;
}

Result<> ProjectSession::addFolder(const QString& folder)
{
    if (!QFileInfo(folder).isDir()) {
        return fail("The folder %1 does not exist.", folder);
    }
    const QString root = normalPath(folder);
    if (m_pool.roots().contains(root) || isInsideAny(root, m_pool.roots())) {
        return fail("%1 is already part of this project.", root);
    }
    m_newFolders << root;
    TRY(m_file->addFolder(root));
    return syncPool();
}

Result<> ProjectSession::removeFolder(const QString& root)
{
    TRY(m_file->removeFolder(root));
    return syncPool();
}

Result<> ProjectSession::syncPool()
{
    TRY_ASSIGN(const QStringList roots, m_file->folders());
    m_pool.setRoots(roots);
    return {};
}

void ProjectSession::rescan()
{
    const QStringList roots = m_pool.roots();
    m_newFolders.clear();
    m_pool.setRoots({});
    m_pool.setRoots(roots);
    Q_EMIT filesChanged();
}

void ProjectSession::onScanFailed(const QString& root, const QString& message)
{
    if (!m_newFolders.removeOne(root)) {
        Q_EMIT folderMissing(root, message);
        return;
    }
    const auto removed = removeFolder(root);
    Q_EMIT problem(removed ? message : message + u' ' + messageOf(removed.error()));
}

Result<> ProjectSession::checkExport(const ExportRequest& request) const
{
    TRY_ASSIGN(const QStringList inputs, inputFilesOf(*m_file));
    return checkTargets(request, inputs, m_pool.roots());
}

Result<> ProjectSession::rememberList(const QString& list)
{
    return rememberLists(*m_file, {normalPath(list)});
}

} // namespace kindred
