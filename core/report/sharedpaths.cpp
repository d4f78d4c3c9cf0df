#include "report/sharedpaths.h"

#include "platform/paths.h"
#include "results/measures.h"
#include "results/predictions.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

SharedPaths::SharedPaths(const Findings& findings)
    : m_pool(findings.run.pool.isEmpty() ? commonRoot(findings.run.images, {}) : findings.run.pool),
      m_base(QFileInfo(m_pool).path())
{
    const Run& run = findings.run;
    for (const QString& path :
         run.sources + pathsOf(run.picks) + findings.labeled + findings.roots +
             QStringList{run.settings.groupBy, run.applied ? run.applied->model : QString()}) {
        if (path.lastIndexOf(u'/') > 0 && path.startsWith(u'/') && !isNearPool(path)) {
            m_otherFolders << path.section(u'/', 0, -2);
        }
    }
    m_otherFolders.removeDuplicates();
    std::ranges::sort(m_otherFolders, std::greater(),
                      [](const QString& folder) { return folder.size(); });
}

bool SharedPaths::isNearPool(const QString& path) const
{
    // Every path lies in the root folder.
    return path == m_pool || isInside(path, m_base == "/"_L1 ? m_pool : m_base);
}

QString SharedPaths::of(const QString& path) const
{
    if (!path.startsWith(u'/') || path == m_base) {
        return path == m_base ? u"."_s : path;
    }
    return isNearPool(path) ? pathWithin(path, m_base) : QFileInfo(path).fileName();
}

QString SharedPaths::within(QString text) const
{
    static const QRegularExpression folders(uR"((?<![^\s"“(])/(?:[^/\s]+/)+)"_s);
    // Known folders go first, since their names may hold spaces.
    text.replace(m_pool + u'/', of(m_pool) + u'/');
    for (const QString& folder :
         m_base == "/"_L1 ? m_otherFolders : QStringList{m_base} + m_otherFolders) {
        text.remove(folder + u'/');
    }
    return text.remove(folders);
}

} // namespace kindred
