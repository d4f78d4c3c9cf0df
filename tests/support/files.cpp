#include "support/files.h"

#include "dataset/scanner.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QImage>

namespace kindred::test {

QString Scratch::path(const QString& name) const
{
    return QDir::cleanPath(joinPath(normalPath(m_folder.path()), name));
}

QString Scratch::write(const QString& name, const QByteArray& bytes) const
{
    QDir().mkpath(QFileInfo(path(name)).path());
    writeFile(path(name), bytes).value();
    return path(name);
}

QByteArray Scratch::read(const QString& name) const
{
    return readFile(path(name), 1 << 30).value_or(QByteArray());
}

QString Scratch::copySample(const QString& folder, const QStringList& classes, int count) const
{
    for (const QString& name : classes) {
        const auto files =
            QDir(installedPath("sample/" + name)).entryInfoList(QDir::Files, QDir::Name);
        const QDir target(path(folder + '/' + name));
        target.mkpath(".");
        for (int i = 0; i < count; ++i) {
            QFile::copy(files.at(i).filePath(), target.filePath(QString::number(i) + ".png"));
        }
    }
    return path(folder);
}

QString Scratch::writeMixed(const QString& folder, int first, int count, double brightness) const
{
    const auto files = QDir(installedPath("drift-sample/reference"))
                           .entryInfoList({"*.png"}, QDir::Files, QDir::Name);
    QDir().mkpath(path(folder));
    for (int i = first; i < first + count; ++i) {
        QImage image = QImage(files.at(i).filePath()).convertToFormat(QImage::Format_Grayscale8);
        for (uchar& value : std::span(image.bits(), image.sizeInBytes())) {
            value = static_cast<uchar>(value * brightness);
        }
        image.save(path(folder + QString("/%1.png").arg(i)));
    }
    return path(folder);
}

ScopedVariable::ScopedVariable(const char* name, const QString& value)
    : m_name(name), m_old(qgetenv(name))
{
    qputenv(name, value.toUtf8());
}

ScopedVariable::~ScopedVariable()
{
    if (m_old.isNull()) {
        qunsetenv(m_name);
    } else {
        qputenv(m_name, m_old);
    }
}

QStringList imagesIn(const QString& folder)
{
    return pathsOf(scanFolder(folder, {}).value().images);
}

QString tinyEncoder(const QString& name)
{
    return KINDRED_TINY_ENCODERS "/" + name;
}

} // namespace kindred::test
