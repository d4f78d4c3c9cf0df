#include "results/priorsample.h"

namespace kindred {

SampleCount countSample(const Items& order, const Marks& marks)
{
    SampleCount counted;
    SampleCount seen;
    for (const ItemId item : order) {
        const auto [label, origin, boxes] = marks.value(item);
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

Items sampleImages(const Items& order, const Marks& marks, qsizetype ahead)
{
    Items items;
    for (auto item = order.begin(); item != order.end() && ahead > 0; ++item) {
        const Mark mark = marks.value(*item);
        if (mark.label == Label::None || mark.origin == Origin::Sample) {
            items << *item;
            ahead -= mark.label == Label::None ? 1 : 0;
        }
    }
    return items;
}

} // namespace kindred
