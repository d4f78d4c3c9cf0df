#pragma once

#include "dataset/item.h"

#include <QTemporaryDir>

namespace kindred::test {

/// A temporary folder to put files in. Names may hold slashes.
class Scratch {
public:
    QString path(const QString& name = {}) const;
    QString write(const QString& name, const QByteArray& bytes) const;
    QByteArray read(const QString& name) const;
    /// Copies the first `count` sample images of each class to `folder`/class/0.png, 1.png...
    QString copySample(const QString& folder, const QStringList& classes, int count) const;
    /// Writes `count` sample images of mixed classes, from number `first` on, as `folder`/N.png.
    /// Their values are multiplied by `brightness`.
    QString writeMixed(const QString& folder, int first, int count, double brightness = 1) const;

private:
    QTemporaryDir m_folder;
};

/// Sets an environment variable for as long as it lives.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const QString& value);
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable();

private:
    const char* m_name;
    QByteArray m_old;
};

/// The paths of the images under a folder, in order.
QStringList imagesIn(const QString& folder);

/// A small checkpoint with random weights: "vit", "dinov2-swiglu" or "siglip".
QString tinyEncoder(const QString& name = QStringLiteral("vit"));

} // namespace kindred::test
