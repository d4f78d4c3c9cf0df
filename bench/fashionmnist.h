#pragma once

#include <QDir>
#include <QImage>

namespace kindred {

/// One part of Fashion-MNIST, from its gzipped IDX files.
class FashionMnist {
public:
    /// `part` is "train" or "t10k". It is empty if the files cannot be read.
    FashionMnist(const QDir& folder, const QString& part);

    qsizetype size() const { return m_labels.size(); }
    /// It shares this object's memory.
    QImage image(qsizetype index) const;
    QString className(qsizetype index) const;

private:
    QByteArray m_pixels;
    QByteArray m_labels;
};

} // namespace kindred
