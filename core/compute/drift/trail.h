#pragma once

#include "compute/drift/oddness.h"

#include <string>

namespace kindred {

/// What the latest images of one folder were like. It tells a stream's groups, and a frozen camera.
struct FolderTrail {
    /// The last image's features at length 1, and its day or folder where those make groups.
    std::vector<float> last{};
    std::string key{};
    /// The number of the first image of the present group, and how many that group has.
    std::int64_t group = 0;
    std::int64_t groupSize = 0;
    /// The same for the files in a row that show one picture.
    std::int64_t picture = 0;
    std::int64_t repeats = 0;

    bool isFrozen() const;
};

/// Decides from the reference which images of a stream belong together.
class StreamGrouper {
public:
    struct Image {
        std::int64_t number = 0;
        std::span<const float> features;
        /// As `FolderTrail::key`. It may be empty.
        std::string key{};
        /// The frames of a clip are one group.
        bool startsFile = true;
    };

    /// Unless `bySequence`, only keys and repeated pictures make groups.
    StreamGrouper(const Oddness& oddness, const GroupIds& referenceGroups, bool bySequence);

    /// The image starts a group if `trail.group` is then its number.
    void follow(const Image& image, FolderTrail& trail) const;

private:
    double m_samePicture;
    double m_sameSequence;
    std::int64_t m_largestGroup;
};

} // namespace kindred
