#include "dataset/lists/pathresolver.h"

#include "dataset/containers/container.h"
#include "dataset/scanner.h"
#include "platform/paths.h"

#include <QDir>
#include <QDirListing>
#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>
#include <Qt>

#include <climits>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString folded(const QString& name)
{
    return name.normalized(QString::NormalizationForm_C).toCaseFolded();
}

/// The cell without what a shell, a browser or Windows has added.
QString plainPath(const QString& cell)
{
    static const QRegularExpression quoted(uR"(^(['"])(.+)\1$)"_s);
    QString path = cell.trimmed().replace(quoted, uR"(\2)"_s);
    if (path.startsWith("file:"_L1)) {
        path = QUrl(path).toLocalFile();
    } else if (path.startsWith("~/"_L1)) {
        path.replace(0, 1, QDir::homePath());
    }
    return path;
}

} // namespace

PathResolver::PathResolver(const QString& file, const QStringList& roots)
    : m_roots(roots), m_bases(roots)
{
    m_bases << normalPath(QFileInfo(file).absolutePath());
}

bool PathResolver::isInPool(const QString& file) const
{
    return isInsideAny(file, m_roots);
}

QStringList PathResolver::filesFor(const QString& cell) const
{
    // A URL's fragment would be lost along with what a browser has added.
    const QString plain = cell.trimmed().startsWith("file:"_L1) ? cell.trimmed() : plainPath(cell);
    const Fragment fragment = Fragment::of(plain);
    if (!fragment.exists()) {
        return wholeFilesFor(cell);
    }
    QStringList paths;
    for (const QString& file : wholeFilesFor(fragment.file.toString())) {
        paths << pathsAt(file + fragment.suffix());
    }
    return paths;
}

QStringList PathResolver::wholeFilesFor(const QString& cell) const
{
    if (cell.isEmpty() || cell.size() > PATH_MAX || cell.contains(QChar::Null)) {
        return {};
    }
    const QString plain = plainPath(cell);
    const QString slashed = QString(plain).replace(u'\\', kSeparator);
    QStringList spellings{cell, plain, slashed};
    spellings.removeDuplicates();
    for (const QStringList& bases : {m_bases, {QDir::currentPath()}}) {
        for (const QString& spelling : std::as_const(spellings)) {
            if (QStringList files = exactly(bases, spelling); !files.isEmpty()) {
                return files;
            }
        }
    }
    if (!hasImageOrVideoSuffix(slashed)) {
        return {};
    }
    const QStringList files = loosely(m_bases, slashed);
    return files.isEmpty() ? transplanted(slashed) : files;
}

QStringList PathResolver::exactly(const QStringList& bases, const QString& path) const
{
    QStringList files;
    for (const QString& base : bases) {
        const QString file = QDir::cleanPath(isAbsolutePath(path) ? path : joinPath(base, path));
        if (QFileInfo(file).isFile()) {
            // Inside the pool a path stays as the scanner spells it, links and all.
            files << (isInPool(file) ? file : normalPath(file));
        }
    }
    files.removeDuplicates();
    return files;
}

QStringList PathResolver::entriesLike(const QString& folder, const QString& name) const
{
    if (!m_listings.contains(folder)) {
        auto& entries = m_listings[folder];
        for (const auto& entry : QDirListing(folder)) {
            entries.insert(folded(entry.fileName()), joinPath(folder, entry.fileName()));
        }
    }
    QStringList found = m_listings[folder].values(folded(name));
    found.sort();
    return found;
}

QStringList PathResolver::loosely(const QStringList& bases, const QString& path) const
{
    QStringList reached = isAbsolutePath(path) ? QStringList{QDir::rootPath()} : bases;
    for (const QString& name : path.split(kSeparator, Qt::SkipEmptyParts)) {
        QStringList next;
        for (const QString& folder : std::as_const(reached)) {
            const QString same = QDir::cleanPath(joinPath(folder, name));
            next << (QFileInfo::exists(same) ? QStringList{same} : entriesLike(folder, name));
        }
        next.removeDuplicates();
        reached = next;
    }
    QStringList files;
    for (const QString& file : std::as_const(reached)) {
        files << exactly({QDir::rootPath()}, file);
    }
    files.removeDuplicates();
    return files;
}

QStringList PathResolver::transplanted(const QString& path) const
{
    static const QRegularExpression absolute(u"^([A-Za-z]:)?/"_s);
    QStringList files;
    const QStringList names = path.contains(absolute) ? path.split(kSeparator) : QStringList();
    for (const QString& base : m_bases) {
        const QString own = folded(fileNameOf(base).toString());
        for (qsizetype i = 1; i + 1 < names.size(); ++i) {
            // A folder that is still there is another one of the same name.
            if (folded(names[i]) == own &&
                !QFileInfo::exists(names.first(i + 1).join(kSeparator))) {
                files << loosely({base}, names.sliced(i + 1).join(kSeparator));
            }
        }
    }
    files.removeDuplicates();
    return files;
}

} // namespace kindred
