#pragma once

// Paths as Qt spells them, with forward slashes on every system.

#include <QChar>
#include <QString>
#include <QStringList>
#include <QStringView>

namespace kindred {

constexpr QChar kSeparator = u'/';

/// The one spelling by which Kindred knows a file or folder: absolute, with its folder's links
/// resolved. A linked file keeps its own name.
QString normalPath(const QString& path);

/// The files need not exist.
bool isSameFile(const QString& a, const QString& b);

/// `root` is a folder and both are absolute.
bool isInside(const QString& path, const QString& root);

bool isInsideAny(const QString& path, const QStringList& roots);

QString pathWithin(const QString& path, const QString& root);

QString joinPath(const QString& root, const QString& relative);
QString joinPath(const QString& root, const QString& folder, const QString& relative);

bool isAbsolutePath(const QString& path);
/// Whether it has no folder above it, as "/" or "C:/".
bool isRootFolder(const QString& path);
/// The part after the last separator, and the part before it. Neither asks the file system.
QStringView fileNameOf(QStringView path);
QStringView folderOf(QStringView path);
/// The first folder of a relative path, or "." if it names none.
QString topFolderOf(const QString& relative);
/// The name of a file with that of its folder: "camera/1.jpg".
QString shortPath(const QString& path);

} // namespace kindred
