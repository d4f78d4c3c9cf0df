#include "ui/gallery/views.h"

#include <array>

using namespace Qt::StringLiterals;

namespace kindred {

const ViewFacts& factsOf(View view)
{
    static const std::array<ViewFacts, kViewCount> facts{{
        {u"All"_s, u"All"_s, u"Ctrl+1"_s, Origin::Browsing, u"Every image of the pool."_s},
        {u"Ask"_s, {}, u"A"_s, Origin::Unsure, u"The images that would teach Sort most."_s},
        {u"Positives"_s, u"Marked"_s, u"Ctrl+2"_s, Origin::Review,
         u"The images that you pressed P on."_s},
        {u"Suggested"_s, u"Shifted"_s, u"Ctrl+3"_s, Origin::Suggested,
         u"Unlabeled images, highest score first."_s},
        {u"Unsure"_s,
         {},
         u"Ctrl+4"_s,
         Origin::Unsure,
         u"Nearest to the threshold first. These teach the model most."_s},
        {u"Diverse"_s,
         {},
         u"Ctrl+5"_s,
         Origin::Diverse,
         u"Likely positives that are unlike your picks so far."_s},
        {{}, u"Reference"_s, u"Ctrl+4"_s, Origin::Review, u"The images that you trust."_s},
        {{}, u"How"_s, u"Ctrl+5"_s, Origin::Review, u"How, where and when the pool has shifted."_s},
        {u"Cut"_s,
         {},
         u"C"_s,
         Origin::Unsure,
         u"Answer each image with P or X, to settle where the wanted ones end."_s},
        {u"Prior"_s,
         {},
         u"Ctrl+6"_s,
         Origin::Sample,
         u"Answer each image in turn with P or X, to measure how common yours are."_s},
        {u"Audit"_s,
         {},
         u"Ctrl+7"_s,
         Origin::Audit,
         u"Answer each image in turn with P or X, to measure how many are missed."_s},
        {u"Round"_s, u"Round"_s, u"Ctrl+8"_s, Origin::Review,
         u"What one round of the run changed."_s},
        {u"All rounds"_s, u"All rounds"_s, u"Ctrl+9"_s, Origin::Review,
         u"A row of images for each round of the run."_s},
        {u"Similar"_s, u"Similar"_s, u"Ctrl+0"_s, Origin::Similar,
         u"Most like the image that you chose first."_s},
        {u"Lassoed"_s, u"Lassoed"_s, u"Ctrl+0"_s, Origin::Map,
         u"The images that you circled on the map."_s},
        {u"Compare"_s, u"Compare"_s, u"Ctrl+0"_s, Origin::Review,
         u"The images that only one of two runs puts above its threshold."_s},
        {u"Chosen"_s,
         {},
         {},
         Origin::Review,
         u"The images of the row that you chose under Classes."_s},
    }};
    return facts.at(std::to_underlying(view));
}

} // namespace kindred
