#include "bench/largephotos.h"

#include "base/errors.h"

#include <QImage>

#include <random>
#include <span>

using namespace Qt::StringLiterals;

namespace kindred {

Result<Items> enlarged(const Items& files, const QString& folder, const Job& job)
{
    QStringList large;
    std::minstd_rand random(1);
    for (const ItemId file : files) {
        job.report({u"Making large photographs"_s, large.size(), files.size()});
        QImage image = QImage(file.path())
                           .scaled(4000, 3000, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                           .convertToFormat(QImage::Format_RGB32);
        for (QRgb& pixel :
             std::span(reinterpret_cast<QRgb*>(image.bits()), image.sizeInBytes() / 4)) {
            const auto noisy = [noise = static_cast<int>(random() % 17) - 8](int value) {
                return std::clamp(value + noise, 0, 255);
            };
            pixel = qRgb(noisy(qRed(pixel)), noisy(qGreen(pixel)), noisy(qBlue(pixel)));
        }
        large << u"%1/%2.jpg"_s.arg(folder).arg(large.size());
        if (!image.save(large.last(), "JPEG", 90)) {
            return fail("Cannot write %1.", large.last());
        }
    }
    return ItemId::ofEach(large);
}

} // namespace kindred
