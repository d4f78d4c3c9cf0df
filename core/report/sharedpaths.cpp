#include "report/sharedpaths.h"

#include "platform/paths.h"
#include "project/inputfiles.h"
#include "results/measures.h"
#include "results/predictions.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

SharedPaths::SharedPaths(const Findings& findings)
    : m_pool(findings.run.poolFolder.isEmpty() ? commonRoot(findings.run.images, {})
                                               : findings.run.poolFolder),
      m_base(QFileInfo(m_pool).path())
{
    const Run& run = findings.run;
    for (const QString& path : run.sources + pathsOf(itemsOf(run.picks) + findings.labeled) +
                                   findings.roots + filesReadBy(run.settings) +
                                   QStringList{run.applied ? run.applied->model : QString()}) {
        if (isAbsolutePath(path) && !isRootFolder(folderOf(path).toString()) && !isNearPool(path)) {
            m_otherFolders << folderOf(path).toString();
        }
    }
    m_otherFolders.removeDuplicates();
    std::ranges::sort(m_otherFolders, std::greater(),
                      [](const QString& folder) { return folder.size(); });
}

bool SharedPaths::isNearPool(const QString& path) const
{
    // Every path lies in the root folder.
    return path == m_pool || isInside(path, isRootFolder(m_base) ? m_pool : m_base);
}

QString SharedPaths::of(const QString& path) const
{
    if (!isAbsolutePath(path) || path == m_base) {
        return path == m_base ? u"."_s : path;
    }
    return isNearPool(path) ? pathWithin(path, m_base) : QFileInfo(path).fileName();
}

QString SharedPaths::within(QString text) const
{
    static const QRegularExpression folders(uR"((?<![^\s"“(])/(?:[^/\s]+/)+)"_s);
    // Known folders go first, since their names may hold spaces.
    text.replace(m_pool + kSeparator, of(m_pool) + kSeparator);
    for (const QString& folder :
         isRootFolder(m_base) ? m_otherFolders : QStringList{m_base} + m_otherFolders) {
        text.remove(folder + kSeparator);
    }
    return text.remove(folders);
}

} // namespace kindred
