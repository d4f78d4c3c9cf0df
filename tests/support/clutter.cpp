#include "support/clutter.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImage>
#include <QPainter>

#include <random>

namespace kindred::test {

QPointF markOf(int number)
{
    return {0.2 + 0.6 * (number * 7 % 11) / 10, 0.2 + 0.6 * (number * 5 % 7) / 6};
}

QPointF markIn(const QString& path)
{
    return markOf(QFileInfo(path).baseName().toInt());
}

QString writeClutter(const Scratch& scratch, const QString& folder, int first, int count,
                     bool marked, QSize size)
{
    for (int number = first; number < first + count; ++number) {
        std::mt19937 random(number);
        const auto dull = [&] { return 90 + static_cast<int>(random() % 80); };
        QImage blotches(3, 3, QImage::Format_RGB32);
        for (int i = 0; i < 9; ++i) {
            blotches.setPixelColor(i % 3, i / 3, QColor{dull(), dull(), dull()});
        }
        QImage image = blotches.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        if (marked) {
            const double side = std::min(size.width(), size.height()) / 5.0;
            QRectF square(0, 0, side, side);
            square.moveCenter(
                {markOf(number).x() * size.width(), markOf(number).y() * size.height()});
            QPainter(&image).fillRect(square, Qt::magenta);
        }
        QBuffer file;
        image.save(&file, "PNG");
        scratch.write(QString("%1/%2.png").arg(folder).arg(number), file.data());
    }
    return scratch.path(folder);
}

} // namespace kindred::test
