#include "support/suite.h"

#include "bench/corruptions.h"
#include "compute/drift/traits.h"
#include "compute/metrics/metrics.h"
#include "compute/metrics/significance.h"
#include "platform/locations.h"

namespace kindred::test {

/// The tests of significance, and the words for a shift.
class DriftTest : public QObject {
    Q_OBJECT

    using Words = std::vector<std::string>;

    static std::vector<Traits> traitsOf(int first,
                                        const std::function<QImage(const QImage&)>& change)
    {
        std::vector<Traits> traits;
        const QDir folder(installedPath("drift-sample/reference"));
        for (const QString& name :
             folder.entryList({"*.png"}, QDir::Files, QDir::Name).mid(first, 60)) {
            const QImage image =
                change(QImage(folder.filePath(name))).convertToFormat(QImage::Format_RGB888);
            traits.push_back(measureTraits({image.width(),
                                            image.height(),
                                            {image.bits(), image.bits() + image.sizeInBytes()}}));
        }
        return traits;
    }

private Q_SLOTS:
    void rankTestMatchesAWorkedExample()
    {
        // 15 of the 20 pairs are won and 3 tied, so z = 6 / sqrt(20 / 12 (10 - 30 / 72)).
        const RankTest test =
            mannWhitney(std::array{3.F, 4.F, 4.F, 7.F, 9.F}, std::array{1.F, 3.F, 4.F, 3.5F});
        QCOMPARE(test.auc, 16.5 / 20);
        COMPARE_NEAR(test.p, 0.066639, 1e-6);
        QCOMPARE(mannWhitney(std::array{1.F, 1.F}, std::array{1.F}).p, 1);
    }

    void fisherMatchesTheTeaTasting()
    {
        QCOMPARE(fisherExact(4, 4, 4, 8), 1.0 / 70);
        QCOMPARE(fisherExact(3, 4, 4, 8), 17.0 / 70);
        QCOMPARE(fisherExact(0, 4, 4, 8), 1);
        QCOMPARE(fisherExact(2, 3, 5, 12), (10.0 * 7 + 10) / 220);
    }

    void bestBinCountsThePoolAboveTheLowestPositive()
    {
        std::vector<float> positives(1000);
        std::ranges::iota(positives, 0);
        std::vector<float> pool(1000, -1);
        for (int i = 0; i < 500; ++i) {
            pool[i] = static_cast<float>(2 * i + 1);
        }
        const Prior prior = priorFromBestBin(positives, pool);
        QCOMPARE(prior.value, 0.5);
        COMPARE_NEAR(prior.high - prior.value, 2.33 * std::sqrt(0.25 / 1000), 1e-3);
    }

    void aMirroredRocSwapsItsClasses()
    {
        const std::array logits{3.F, 2.F, 1.F, 0.F};
        const std::array negated{-3.F, -2.F, -1.F, 0.F};
        using enum Label;
        const Roc roc =
            measure(logits, std::array{Positive, Negative, Positive, Positive}, 0.5)->roc;
        const Roc other =
            measure(negated, std::array{Negative, Positive, Negative, Negative}, 0.5)->roc;
        QCOMPARE(mirrored(roc).truePositiveRate, other.truePositiveRate);
        COMPARE_NEAR(falseRateAt(mirrored(roc), 0.95), 2.0 / 3, 1e-12);
    }

    void wordsNameTheCauseAndNothingElse()
    {
        std::mt19937_64 random(0);
        const auto same = [](const QImage& image) { return image; };
        const auto reference = traitsOf(100, same);
        const auto originals = traitsOf(0, same);
        const auto words = [&](Corruption kind) {
            return nameDifferences(
                traitsOf(0, [&](const QImage& image) { return corrupted(image, kind, 3, random); }),
                originals, reference);
        };
        QCOMPARE(words(Corruption::Noise), Words{"noisier"});
        QCOMPARE(words(Corruption::Brightness), Words{"brighter"});
        QCOMPARE(words(Corruption::Contrast), Words{"lower in contrast"});
        QVERIFY(std::ranges::contains(words(Corruption::Blur), "blurrier"));
        QCOMPARE(nameDifferences(originals, traitsOf(200, same), reference), Words());

        auto other = originals;
        for (Traits& traits : other) {
            traits.values[Traits::Size] = 4000;
            traits.camera = "Acme 9";
        }
        QCOMPARE(nameDifferences(other, originals, reference),
                 (Words{"larger", "from another camera (Acme 9)"}));
        // Large images whose nearest reference images are large too have not grown.
        QCOMPARE(nameDifferences(other, other, reference), Words{"from another camera (Acme 9)"});
    }
};

KINDRED_SUITE(DriftTest)

} // namespace kindred::test

#include "drifttest.moc"
