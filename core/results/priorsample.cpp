#include "results/priorsample.h"

namespace kindred {

SampleCount countSample(const QStringList& order, const Marks& marks)
{
    SampleCount counted;
    SampleCount seen;
    for (const QString& path : order) {
        const auto [label, origin] = marks.value(path);
        if (label == Label::None) {
            break;
        }
        if (isAnswer(label) && origin != Origin::Audit) {
            seen = {seen.hits + (label == Label::Positive ? 1 : 0), seen.size + 1};
        }
        if (origin == Origin::Sample) {
            counted = seen;
        }
    }
    return counted;
}

QStringList sampleImages(const QStringList& order, const Marks& marks, qsizetype ahead)
{
    QStringList paths;
    for (auto path = order.begin(); path != order.end() && ahead > 0; ++path) {
        const Mark mark = marks.value(*path);
        if (mark.label == Label::None || mark.origin == Origin::Sample) {
            paths << *path;
            ahead -= mark.label == Label::None ? 1 : 0;
        }
    }
    return paths;
}

} // namespace kindred
