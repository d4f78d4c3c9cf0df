#pragma once

#include <QString>

namespace kindred {

/// What a path such as "clip.mp4#t=12.5" or "stack.tif#page=3" names: a frame or a page of a file.
struct Fragment {
    enum class Kind : std::uint8_t { None, Frame, Page };

    /// The whole path, if it names no fragment. It points into that path.
    QStringView file;
    Kind kind = Kind::None;
    /// A frame's time in milliseconds, or a page's number from 1.
    qint64 number = 0;

    static Fragment of(QStringView path);

    bool exists() const { return kind != Kind::None; }
    double seconds() const { return kind == Kind::Frame ? static_cast<double>(number) / 1000 : 0; }
    /// "#t=12.5", "#page=3", or nothing.
    QString suffix() const;
    QString path() const { return file + suffix(); }
    /// The path that it would have as a file of its own: "clip-t12.5.jpg" or "stack-page3.tif".
    QString pathAsFile() const;
};

/// The file that holds what `path` names.
inline QString fileOf(const QString& path)
{
    const Fragment fragment = Fragment::of(path);
    return fragment.exists() ? fragment.file.toString() : path;
}

/// Both go by the name's ending.
bool hasVideoSuffix(QStringView path);
bool hasTiffSuffix(QStringView path);

} // namespace kindred
