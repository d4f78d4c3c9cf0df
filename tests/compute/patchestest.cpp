#include "support/suite.h"

#include "compute/drift/oddness.h"
#include "compute/patches/patchbank.h"
#include "support/clouds.h"

#include <deque>
#include <numeric>

namespace kindred::test {

/// The patches' code, the tiles, heat maps and Drift's bank.
class PatchesTest : public QObject {
    Q_OBJECT

    static constexpr PatchShape kSmall{6, 20};

    static std::vector<float> noise(std::mt19937& random, std::size_t count)
    {
        std::normal_distribution<float> normal;
        std::vector<float> values(count);
        std::ranges::generate(values, [&] { return normal(random); });
        return values;
    }

    /// The patches lie near one direction, apart from patch `odd`.
    Bag bagOf(std::mt19937& random, TileGrid grid = {}, int odd = -1)
    {
        Bag bag{kSmall, {}};
        for (int tile = 0; tile < grid.count(); ++tile) {
            std::vector<float> tokens =
                noise(random, static_cast<std::size_t>(kSmall.count()) * kSmall.width);
            for (int patch = 0; patch < kSmall.count(); ++patch) {
                tokens[patch * kSmall.width + (tile * kSmall.count() + patch == odd ? 1 : 0)] += 12;
            }
            bag.tiles.push_back(m_codes.emplace_back(encodePatches(tokens, kSmall, grid)).data());
        }
        return bag;
    }

    Bags bagsOf(std::mt19937& random, int count, int odd = -1)
    {
        std::vector<Bag> bags(count);
        std::ranges::generate(bags, [&] { return bagOf(random, {}, odd); });
        return {bags, nullptr};
    }

    std::deque<std::vector<std::byte>> m_codes;

private Q_SLOTS:
    void theCodeLosesWhatMaxFoundForItsBits_data()
    {
        // The least squared errors of even steps on a normal variable, from Max (1960), table II.
        QTest::addColumn<int>("side");
        QTest::addColumn<int>("width");
        QTest::addColumn<double>("error");
        QTest::newRow("dinov2-small, 3 bits") << 16 << 384 << 0.03744;
        QTest::newRow("ViT-B, 2 bits") << 14 << 768 << 0.1188;
        QTest::newRow("dinov2-large, 1 bit") << 16 << 1024 << 0.3634;
    }

    void theCodeLosesWhatMaxFoundForItsBits()
    {
        QFETCH(const int, side);
        QFETCH(const int, width);
        QFETCH(const double, error);
        const PatchShape shape = PatchShape::of(side, width);
        QCOMPARE_GE(shape.width, 0.95 * width);
        std::mt19937 random(side);
        const std::vector<float> tokens =
            noise(random, static_cast<std::size_t>(shape.count()) * width);
        const std::vector<std::byte> code = encodePatches(tokens, shape, {});
        QCOMPARE(code.size(), shape.bytes());
        // An image's features and both keys take under 1,700 bytes more.
        QCOMPARE_LE(code.size(), 38'300);
        const Matrix decoded = Bag{shape, {code.data()}}.patches();
        double lost = 0;
        for (std::int64_t patch = 0; patch < shape.count(); ++patch) {
            const auto own = std::span(tokens).subspan(patch * width, shape.width);
            const double length =
                std::sqrt(std::inner_product(own.begin(), own.end(), own.begin(), 0.0));
            for (int channel = 0; channel < shape.width; ++channel) {
                lost += std::pow(decoded.row(patch)[channel] - own[channel] / length, 2) /
                        shape.count();
            }
        }
        COMPARE_NEAR(lost, error, 0.05 * error);
    }

    void aFlatTileComesBackFinite()
    {
        for (const float value : {0.0F, 3.0F}) {
            const auto code = encodePatches(
                std::vector(static_cast<std::size_t>(kSmall.count()) * kSmall.width, value), kSmall,
                {});
            for (const float decoded : Bag{kSmall, {code.data()}}.patches().values) {
                COMPARE_NEAR(decoded, value == 0 ? 0 : 1 / std::sqrt(20.0), 0.01);
            }
        }
    }

    void productsOnTheCodeEqualThoseOfDecodedPatches()
    {
        std::mt19937 random(kSmall.width);
        const Bag bag = bagOf(random, {3, 1}, 40);
        const Matrix directions{3, kSmall.width, noise(random, 3UZ * kSmall.width)};
        const Matrix products = bag.project(directions);
        const Matrix patches = bag.patches();
        for (std::int64_t head = 0; head < 3; ++head) {
            for (std::int64_t patch = 0; patch < bag.size(); ++patch) {
                const auto direction = directions.row(head);
                COMPARE_NEAR(products.row(head)[patch],
                             std::inner_product(direction.begin(), direction.end(),
                                                patches.row(patch).begin(), 0.0),
                             1e-4);
            }
        }
    }

    void onlyLongPicturesAreTiledUnasked()
    {
        QCOMPARE(TileGrid::of(16.0 / 9, 0), (TileGrid{1, 1}));
        QCOMPARE(TileGrid::of(5000.0 / 200, 0), (TileGrid{25, 1}));
        QCOMPARE(TileGrid::of(200.0 / 5000, 0), (TileGrid{1, 25}));
        QCOMPARE(TileGrid::of(1, 2), (TileGrid{2, 2}));
        QCOMPARE(TileGrid::of(1.5, 2), (TileGrid{3, 2}));
        QCOMPARE(TileGrid::of(1.749, 2), TileGrid::of(1.751, 2));
        QCOMPARE(TileGrid::of(2.999, 0), (TileGrid{3, 1}));
        QCOMPARE(TileGrid::of(1e6, 0), (TileGrid{64, 1}));
        QCOMPARE(TileGrid::of(10, 5), (TileGrid{12, 5}));
    }

    void aPatchHasOnePlaceInTheMapAndInThePicture()
    {
        // Tile 4 of 3 x 2 is the middle one below, and its patch 8 is in row 1 and column 2.
        constexpr int kPatch = 4 * 36 + 8;
        std::mt19937 random(kPatch);
        const Bag bag = bagOf(random, {3, 2});
        std::vector<float> heats(bag.size());
        heats[kPatch] = 1;
        const Matrix map = bag.asMap(heats);
        QCOMPARE(std::pair(map.rows, map.cols), (std::pair<std::int64_t, std::int64_t>(12, 18)));
        QCOMPARE(map.row(7)[8], 1);
        QCOMPARE(bag.placeOf(kPatch), (Box{8.F / 18, 7.F / 12, 9.F / 18, 8.F / 12}));
        QCOMPARE(peakOf(bag, heats), (Spot{8.5F / 18, 7.5F / 12}));
    }

    void thePeakPrefersAWarmAreaToOneHotPatch()
    {
        std::mt19937 random(kSmall.side);
        std::vector<float> heats(kSmall.count());
        heats[7] = 1;
        for (const int patch : {21, 22, 23, 27, 28, 29}) {
            heats[patch] = 0.7F;
        }
        const Spot peak = peakOf(bagOf(random), heats);
        QVERIFY(peak.x > 0.5 && peak.y > 0.5);
        QCOMPARE(meanOfHighest(heats, 2), 0.85F);
    }

    void oneOddPatchIsFlaggedAndSoundImagesKeepTheirRate()
    {
        constexpr int kOddPatch = 2 * 6 + 4;
        std::mt19937 random(kOddPatch);
        const PatchModel model = fitPatchBank(bagsOf(random, 200), {}, Device::Cpu, {}).value();
        // The whole images say nothing: all come from one cloud.
        const Oddness oddness =
            Oddness::fit({cloud(random, 200), {}}, Device::Cpu, {}, model.ofReference.values)
                .value();
        const auto flaggedShare = [&](const BagHeats& found) {
            const auto count = static_cast<int>(found.heats.size());
            const auto measured =
                oddness.measure(cloud(random, count), Device::Cpu, {}, found.heats).value();
            return static_cast<double>(std::ranges::count_if(
                       measured.oddness,
                       [&](float value) { return oddness.logit(value, 0.05) >= 0; })) /
                   count;
        };
        const BagHeats odd = heatsOf(model, bagsOf(random, 40, kOddPatch), Device::Cpu).value();
        QCOMPARE(flaggedShare(odd), 1);
        QCOMPARE_GE(std::ranges::count_if(odd.peaks,
                                          [](Spot peak) {
                                              return std::floor(6 * peak.x) == 4 &&
                                                     std::floor(6 * peak.y) == 2;
                                          }),
                    36);
        QCOMPARE_LE(flaggedShare(heatsOf(model, bagsOf(random, 500), Device::Cpu).value()), 0.08);
    }
};

KINDRED_SUITE(PatchesTest)

} // namespace kindred::test

#include "patchestest.moc"
