#include "support/suite.h"

#include "compute/drift/discriminant.h"
#include "compute/drift/grouptest.h"
#include "compute/neighbors/bursts.h"
#include "compute/networks/layers.h"
#include "spuna/bank.h"
#include "spuna/distill.h"

namespace kindred::test {

/// The parts of S-PUNA and its guide, against closed forms and full distance matrices.
class SpunaTest : public QObject {
    Q_OBJECT

    static double gap(const Tensor& a, const Tensor& b)
    {
        return (a - b).abs().max().item<double>();
    }
    static double cosine(const Tensor& a, const Tensor& b)
    {
        return at::cosine_similarity(a, b, 0).item<double>();
    }

private Q_SLOTS:
    void init() { at::manual_seed(0); }

    void aGrownBankMatchesTheFullMatrix()
    {
        const Tensor points = at::randn({60, 7});
        const Tensor distances = at::cdist(points.slice(0, 0, 50), points).fill_diagonal_(INFINITY);
        spuna::Bank bank(points, 50, 3);
        const auto matches = [&] {
            const Tensor members = at::tensor(bank.members());
            const auto [nearest, order] = distances.index_select(1, members).topk(3, 1, false);
            return gap(bank.meanDistances(), nearest.mean(1)) < 1e-4 &&
                   bank.nearestMembers() == toIndices(members.take(order.select(1, 0)));
        };
        QVERIFY(bank.add({55, 3}, {}));
        QVERIFY(bank.add({4, 9, 20, 58}, {}) && matches());
        QVERIFY(bank.add({1}, {}) && matches());
        QVERIFY(bank.remove({9, 55}, {}) && matches());
        QCOMPARE(bank.members().size(), 5U);
    }

    void spectralEntropyMatchesItsDefinition()
    {
        // The variances are as 9 to 1, however the points are turned and moved.
        const Tensor cross = at::tensor({3.F, 0.F, -3.F, 0.F, 0.F, 1.F, 0.F, -1.F}).view({4, 2});
        const Tensor turn = std::get<0>(at::linalg_qr(at::randn({20, 2})));
        const double expected = -0.9 * std::log(0.9) - 0.1 * std::log(0.1);
        COMPARE_NEAR(spuna::spectralEntropy(cross), expected, 1e-5);
        COMPARE_NEAR(spuna::spectralEntropy(cross.mm(turn.t()) + 5), expected, 1e-4);
        QCOMPARE(spuna::spectralEntropy(at::ones({5, 3})), 0);
    }

    void thePlainDiscriminantIsRidgeRegression()
    {
        const Tensor all = at::randn({400, 12}).mm(at::randn({12, 12}));
        all.slice(0, 300) += 1;
        const Whitener whitener(all);
        const Tensor white = whitener(all);
        const Discriminant fitted = fitDiscriminant(white, 200, 0);
        const Discriminant score = whitener.unwhitened(fitted);

        const Tensor x = (all - all.mean(0)).to(at::kDouble);
        const Tensor y = at::arange(400).lt(200).to(at::kDouble) * 2 - 1;
        const Tensor penalty = x.square().sum() / 12 * at::eye(12, at::kDouble);
        const Tensor ridge = at::linalg_solve(x.t().mm(x) + penalty, x.t().mv(y));
        QCOMPARE_GT(cosine(score.weight, ridge.to(at::kFloat)), 0.99999);
        QCOMPARE_LT(gap(score(all), fitted(white)), 1e-4);
    }

    void refiningFindsARareShift()
    {
        const Tensor direction = at::eye(200)[0];
        const Tensor reference = at::randn({1000, 200});
        const Tensor pool = at::randn({1000, 200});
        pool.slice(0, 0, 50) -= 6 * direction;
        QCOMPARE_LT(cosine(fitDiscriminant(at::cat({reference, pool}), reference.size(0), 0).weight,
                           direction),
                    0.6);
        QCOMPARE_GT(cosine(fitDiscriminant(at::cat({reference, pool}), reference.size(0)).weight,
                           direction),
                    0.8);
    }

    void severalStatisticsShareOnePValue()
    {
        // The first order is second by the first statistic. Two others are first by one each.
        const Tensor statistics =
            at::tensor({4.F, 1.F, 5.F, 2.F, 1.F, 9.F, 2.F, 0.F, 3.F, 1.5F}).view({5, 2});
        QCOMPARE(combinedPValue(statistics.slice(1, 0, 1)), 2.0 / 5);
        QCOMPARE(combinedPValue(statistics), 3.0 / 5);
    }

    void burstsAreJoinedAndADenseClassIsNot()
    {
        const Tensor points = at::randn({300, 32});
        points.slice(0, 200) = 0.1 * points.slice(0, 200) + 3;
        points.slice(0, 11, 30) = points[10] + 0.01 * points.slice(0, 11, 30);
        const auto bursts = burstsAmong(points, points);
        for (std::int64_t row = 0; row < 300; ++row) {
            QCOMPARE(bursts[row], row > 10 && row < 30 ? 10 : row);
        }
    }

    void theDistilledNetworkSolvesWhatNoLineCan()
    {
        const Tensor x = forward({{.kind = Layer::Kind::Normalize}}, at::randn({2000, 4}));
        const Tensor same = (x.select(1, 0) * x.select(1, 1)).gt(0);
        const auto network = spuna::distill(x.index({same}), x.index({~same}), 0, {}).value();
        QCOMPARE_GT(network(x).gt(0).eq(same).sum().item<int>(), 1800);
        const Tensor direction = at::randn({4});
        QCOMPARE_LT(gap(forward(network.blended(0.3, direction).layers(), x).flatten(),
                        0.3 * network(x) + x.mv(direction)),
                    1e-4);
    }

    void theDistancesLayerRepeatsTheFarthestOfASmallBank()
    {
        const Tensor near = at::tensor({3.F, 4.F}).view({1, 2});
        const Tensor far = at::tensor({0.F, 9.F, 1.F, 0.F, 0.F, 2.F}).view({3, 2});
        QCOMPARE(toVector(forward({distancesLayer({near, far}, 2)}, at::zeros({1, 2}))),
                 (std::vector{5.F, 5.F, 1.F, 2.F}));
    }
};

KINDRED_SUITE(SpunaTest)

} // namespace kindred::test

#include "spunatest.moc"
