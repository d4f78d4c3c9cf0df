#include "platform/locations.h"

#include "platform/paths.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>
#include <Qt>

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
    QStringList folders = qEnvironmentVariable("KINDRED_PLUGIN_PATH")
                              .split(QDir::listSeparator(), Qt::SkipEmptyParts);
    folders.prepend(underPrefix(QStringLiteral(KINDRED_PLUGIN_DIR)));
    std::ranges::transform(folders, folders.begin(), normalPath);
    folders.removeDuplicates();
    return folders;
}

QString installedPath(const QString& name)
{
    return underPrefix(QStringLiteral(KINDRED_DATA_DIR "/") + name);
}

QString installedProgram(const QString& name)
{
    return QStandardPaths::findExecutable(name, {QCoreApplication::applicationDirPath()});
}

QString ffmpegProgram(const QString& name)
{
    const QString own =
        QStandardPaths::findExecutable(name, {underPrefix(u"libexec/kindred/ffmpeg/bin"_s)});
    return own.isEmpty() ? QStandardPaths::findExecutable(name) : own;
}

QString installedLibrary(const QString& name)
{
    return underPrefix(u"lib/lib%1.so"_s.arg(name));
}

QString logFile()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation) +
           u"/kindred/kindred.log"_s;
}

} // namespace kindred
