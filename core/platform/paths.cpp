#include "platform/paths.h"

#include <QDir>
#include <QFileInfo>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

QString normalPath(const QString& path)
{
    const QFileInfo info(path);
    if (info.isDir()) {
        return info.canonicalFilePath();
    }
    const QString folder = info.dir().canonicalPath();
    return folder.isEmpty() ? info.absoluteFilePath() : joinPath(folder, info.fileName());
}

bool isSameFile(const QString& a, const QString& b)
{
    // QFileInfo takes any two missing files for the same.
    return QFileInfo::exists(a) ? QFileInfo(a) == QFileInfo(b) : normalPath(a) == normalPath(b);
}

bool isInside(const QString& path, const QString& root)
{
    return path.size() > root.size() && path.startsWith(root) &&
           (root.endsWith(kSeparator) || path[root.size()] == kSeparator);
}

bool isInsideAny(const QString& path, const QStringList& roots)
{
    return std::ranges::any_of(roots, [&](const QString& root) { return isInside(path, root); });
}

QString pathWithin(const QString& path, const QString& root)
{
    return path.sliced(root.size() + (root.endsWith(kSeparator) ? 0 : 1));
}

QString joinPath(const QString& root, const QString& relative)
{
    return root.endsWith(kSeparator) ? root + relative : root + kSeparator + relative;
}

QString joinPath(const QString& root, const QString& folder, const QString& relative)
{
    return joinPath(joinPath(root, folder), relative);
}

bool isAbsolutePath(const QString& path)
{
    // Qt also counts the path of a resource, which starts with a colon.
    return !path.startsWith(u':') && QDir::isAbsolutePath(path);
}

bool isRootFolder(const QString& path)
{
    return QDir(path).isRoot();
}

QStringView fileNameOf(QStringView path)
{
    return path.sliced(path.lastIndexOf(kSeparator) + 1);
}

QStringView folderOf(QStringView path)
{
    const qsizetype end = path.lastIndexOf(kSeparator);
    return path.first(end == 0 ? 1 : std::max<qsizetype>(0, end));
}

QString topFolderOf(const QString& relative)
{
    return relative.contains(kSeparator) ? relative.section(kSeparator, 0, 0) : u"."_s;
}

QString shortPath(const QString& path)
{
    return path.section(kSeparator, -2);
}

} // namespace kindred
