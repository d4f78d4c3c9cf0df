#include "support/suite.h"

#include "distpu/negatives.h"
#include "distpu/recipes.h"

namespace kindred::test {

using namespace distpu;

class ObjectiveTest : public QObject {
    Q_OBJECT

    static Tensor column(at::ArrayRef<double> values) { return at::tensor(values).unsqueeze(1); }
    static double number(const Tensor& tensor) { return tensor.item<double>(); }
    static double sigmoid(double f) { return 1 / (1 + std::exp(-f)); }
    static double bce(double s, double t) { return -t * std::log(s) - (1 - t) * std::log(1 - s); }

private Q_SLOTS:
    void alignmentAndEntropyByHand()
    {
        // P scores 0.75; U scores 0.5 and 0.25. R_lab = 0.4 * 0.25 + |0.375 - 0.2| = 0.275.
        const Batch batch{column({std::log(3), 0, -std::log(3)}), column({1, 0, 0}),
                          column({0, 1, 1})};
        const Terms terms = objective(batch, 0.2, {});
        QCOMPARE(number(terms.alignment), 0.275 / 0.4);
        COMPARE_NEAR(number(terms.entropy), (0.693147 + 0.562335) / 2, 1e-6);
        QCOMPARE(number(terms.mixup), 0.0);
        // Too low a mean on U costs as much as too high: 1.6 * 0.25 + |0.375 - 0.8|.
        QCOMPARE(number(objective(batch, 0.8, {}).alignment), 0.825 / 1.6);
    }

    void alignmentIsUpuWhileThePoolScoresHigh()
    {
        at::manual_seed(0);
        const Tensor f = at::randn({40, 1}, at::kDouble) + 1;
        const Tensor positive = at::arange(40).lt(10).to(at::kDouble).unsqueeze(1);
        const Tensor p = f.slice(0, 0, 10);
        const Tensor upu = 0.3 * (-p).sigmoid().mean() + f.slice(0, 10).sigmoid().mean() -
                           0.3 * p.sigmoid().mean();
        QCOMPARE(0.6 * number(objective({f, positive, 1 - positive}, 0.3, {}).alignment),
                 number(upu));
    }

    void mixupMatchesMixingTheInputs()
    {
        const auto model = [](double x) { return 1.5 * x - 0.4; };
        const std::array x{2.0, -1.0, 0.3};
        const std::array partner{2, 0, 1};
        // The first row is in P, so its target is 1 whatever its score was.
        const std::array target{1.0, 0.2, 0.6};
        double loss = 0;
        double entropy = 0;
        for (int i = 0; i < 3; ++i) {
            const double s = sigmoid(model(0.7 * x[i] + 0.3 * x[partner[i]]));
            loss += (0.7 * bce(s, target[i]) + 0.3 * bce(s, target[partner[i]])) / 3;
            entropy += bce(s, s) / 3;
        }
        const Batch batch{column({model(x[0]), model(x[1]), model(x[2])}), column({1, 0, 0}),
                          column({0, 1, 1})};
        const Terms terms = objective(
            batch, 0.2, Mixup{at::tensor({2, 0, 1}, at::kLong), 0.3, column({0.4, 0.2, 0.6})});
        QCOMPARE(number(terms.mixup), loss);
        QCOMPARE(number(terms.mixedEntropy), entropy);
        QCOMPARE(number(terms.total({2, 3, 5})),
                 number(terms.alignment + 2 * terms.entropy) + 3 * loss + 5 * entropy);
    }

    void negativesDisputeThePrior()
    {
        QCOMPARE(disputedPrior(0.2, 10, 0, 1000), 0.2);
        // The picks are 1% of the pool, and a quarter of the other 19% remains.
        QCOMPARE(disputedPrior(0.2, 10, 10, 1000), 0.0575);
        QCOMPARE(disputedPrior(0.005, 10, 10, 1000), 0.005);
    }

    void eachHeadRegressesOnItsOwnAnswers()
    {
        at::manual_seed(1);
        const FeatureSpace space =
            FeatureSpace::create(toMatrix(at::randn({80, 6})), 1, Device::Cpu, {})
                ->forPositives(toMatrix(at::randn({4, 6}) + 1));
        const Tensor negatives = space.pool().slice(0, 0, 5);
        const Tensor learns = at::tensor({1.F, 0.F, 1.F, 1.F, 1.F, 1.F, 1.F, 1.F}).view({4, 2});
        const Tensor directions = answerDirections(space, learns, negatives);
        const Tensor covariance = at::cov(space.pool().t(), 0);
        const Tensor penalty = 100 * (covariance + 10 * covariance.trace() / 6 * at::eye(6));
        for (int head = 0; head < 2; ++head) {
            const Tensor picks = space.positives().slice(0, head);
            // The one head after the first leaves out every negative.
            const Tensor normal =
                penalty + picks.t().mm(picks) + (1 - head) * negatives.t().mm(negatives);
            QVERIFY(at::allclose(directions.select(1, head), at::linalg_solve(normal, picks.sum(0)),
                                 1e-3, 1e-7));
        }
    }

    void logitsAreClampedAndABatchMayLackPicks()
    {
        const Terms terms = objective({column({1000}), column({0}), column({1})}, 0.5, {});
        QCOMPARE(number(terms.alignment), sigmoid(10) - 0.5);
        COMPARE_NEAR(number(terms.entropy), bce(sigmoid(10), sigmoid(10)), 1e-12);
    }

    void thePublishedMuRisesAsOneLessTheCosine()
    {
        const Setting setting{.warmUp = 60, .epochs = 60, .weights = {0.004}, .published = true};
        QCOMPARE(setting.weightsAt(59).mu, 0.002);
        QCOMPARE(setting.weightsAt(60).mu, 0.0);
        // Two thirds of the way, the cosine is that of 60 degrees.
        QCOMPARE(setting.weightsAt(100).mu, 0.002);
        QCOMPARE(setting.weightsAt(130).mu, 0.004);
    }

    void headsDoNotTouchEachOther()
    {
        const Tensor f = at::tensor({1.0, 2.0, -1.0, 0.5}).view({2, 2}).requires_grad_();
        const Mixup mixup{at::tensor({1, 0}, at::kLong), 0.6, scores(f.detach())};
        const Terms terms = objective({f, column({1, 0}), column({0, 1})}, 0.1, mixup);
        (terms.alignment + terms.entropy + terms.mixup + terms.mixedEntropy)[0].backward();
        QCOMPARE(number(f.grad().select(1, 1).abs().sum()), 0.0);
        QCOMPARE_GT(number(f.grad().select(1, 0).abs().min()), 0.0);
    }
};

KINDRED_SUITE(ObjectiveTest)

} // namespace kindred::test

#include "objectivetest.moc"
