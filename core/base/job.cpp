#include "base/job.h"

#include "base/words.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

QString Progress::text() const
{
    if (done == 0 && total == 0) {
        return stage;
    }
    const qint64 scale = unit == Unit::Bytes ? 1'000'000 : 1;
    QString result = stage + u' ' + countText(done / scale);
    if (total > 0) {
        result += u" / "_s + countText(total / scale);
    }
    if (unit == Unit::Bytes) {
        result += u" MB"_s;
    }
    if (perSecond > 0 && total > 0) {
        const double rate = perSecond / static_cast<double>(scale);
        result += u", %1 %2/s, %3 left"_s.arg(
            QString::number(rate, 'f', rate < 10 ? 1 : 0),
            unit == Unit::Bytes ? u"MB"_s : u"images"_s,
            durationText(static_cast<double>(total - done) / perSecond));
    }
    return result;
}

} // namespace kindred
