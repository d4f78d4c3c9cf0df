#include "support/clouds.h"
#include "support/suite.h"

#include "compute/explore/likeness.h"
#include "compute/explore/poolindex.h"

#include <ranges>

namespace kindred::test {

class ExploreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void membershipsMatchScipy()
    {
        // With brentq's sigma, at which they sum to log2(8).
        const auto weights = membershipsOf(std::vector{0.1F, 0.2F, 0.3F, 0.5F, 0.6F, 0.9F, 1.F});
        QCOMPARE(weights[0], 1.F);
        COMPARE_NEAR(weights[1], 0.74458, 1e-3);
        COMPARE_NEAR(weights[6], 0.07034, 1e-3);
    }

    void theMapKeepsGroupsThatTheMainAxesMix()
    {
        constexpr int kGroups = 12;
        std::mt19937 random(1);
        Matrix features = cloud(random, 600);
        for (std::int64_t row = 0; row < features.rows; ++row) {
            features.values[row * features.cols + 4 + row % kGroups] += 15;
        }
        const PoolIndex index = PoolIndex::create(features, 1, Device::Cpu, {}).value();
        const Matrix map = layOut(index.graph, index.points, [](int, int) { return true; }).value();
        QVERIFY(std::ranges::all_of(map.values,
                                    [](float value) { return std::abs(value - 0.5F) < 0.501F; }));
        int besideTheirOwn = 0;
        for (std::int64_t row = 0; row < map.rows; ++row) {
            const auto nearest =
                std::ranges::min(std::views::iota(std::int64_t{0}, map.rows), {}, [&](auto other) {
                    return other == row ? 9
                                        : std::hypot(map.row(row)[0] - map.row(other)[0],
                                                     map.row(row)[1] - map.row(other)[1]);
                });
            besideTheirOwn += nearest % kGroups == row % kGroups ? 1 : 0;
        }
        QCOMPARE_GE(besideTheirOwn, 590);
        QVERIFY(!layOut(index.graph, index.points, [](int epoch, int) { return epoch < 3; }));
    }

    void diverseImagesAreFarFromAllBeforeThem()
    {
        Matrix circle;
        for (const float degrees : {0.F, 10.F, 100.F, 170.F, 175.F}) {
            circle.append(std::array{std::cos(qDegreesToRadians(degrees)),
                                     std::sin(qDegreesToRadians(degrees))});
        }
        using Rows = std::vector<std::int64_t>;
        QCOMPARE(leastAlike(circle, Rows{1, 2, 3, 4}, Rows{0}, 9), (Rows{3, 1, 0, 2}));
    }
};

KINDRED_SUITE(ExploreTest)

} // namespace kindred::test

#include "exploretest.moc"
