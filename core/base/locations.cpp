#include "base/locations.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString underPrefix(const QString& path)
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + u"/../"_s + path);
}

} // namespace

QString cacheFolder()
{
    const QString named = qEnvironmentVariable("KINDRED_CACHE");
    return named.isEmpty()
               ? QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                     u"/kindred"_s
               : QDir(named).absolutePath();
}

QString untitledProjectFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
           u"/kindred/untitled"_s;
}

QStringList pluginFolders()
{
    QStringList folders =
        qEnvironmentVariable("KINDRED_PLUGIN_PATH").split(u':', Qt::SkipEmptyParts);
    folders.prepend(underPrefix(QStringLiteral(KINDRED_PLUGIN_DIR)));
    std::ranges::transform(folders, folders.begin(), normalPath);
    folders.removeDuplicates();
    return folders;
}

QString installedPath(const QString& name)
{
    return underPrefix(QStringLiteral(KINDRED_DATA_DIR "/") + name);
}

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
           (root.endsWith(u'/') || path[root.size()] == u'/');
}

bool isInsideAny(const QString& path, const QStringList& roots)
{
    return std::ranges::any_of(roots, [&](const QString& root) { return isInside(path, root); });
}

QString pathWithin(const QString& path, const QString& root)
{
    return path.sliced(root.size() + (root.endsWith(u'/') ? 0 : 1));
}

QString joinPath(const QString& root, const QString& relative)
{
    return root.endsWith(u'/') ? root + relative : root + u'/' + relative;
}

} // namespace kindred
