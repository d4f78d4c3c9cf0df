#include "support/suite.h"

#include "baselines/baselines.h"
#include "compute/training/train.h"
#include "distpu/endtoend.h"
#include "rivals/lagam.h"
#include "rivals/risks.h"
#include "rivals/selfpu.h"
#include "rivals/staged.h"
#include "rivals/vpu.h"

namespace kindred::test {

using namespace rivals;

/// Every figure here was worked out by hand from the formula on the method's page. Most are for the
/// batch whose P scores 0.75 twice, and whose U scores 0.5 and 0.25.
class RivalsTest : public QObject {
    Q_OBJECT

    static Tensor logitsOf(at::ArrayRef<float> scores) { return at::tensor(scores).logit(); }

    static Minibatch batchOf(double prior, at::ArrayRef<float> scores = {0.75, 0.75, 0.5, 0.25},
                             std::int64_t positives = 2)
    {
        const Tensor x = logitsOf(scores).unsqueeze(1);
        return {x,         at::arange(x.size(0)), identity()(x),
                positives, x.size(0) - positives, at::empty(0),
                prior};
    }

    static Network identity()
    {
        return Network({{{Layer::Kind::Linear, 1, at::ones({1, 1}), at::zeros(1)}}});
    }

    static double lossOf(Objective& objective, const Minibatch& batch)
    {
        Sampler sampler(7, at::kCPU);
        return objective.loss(batch, identity(), sampler).total.item<double>();
    }

    static double lossOf(const Formula& formula, double prior)
    {
        Plain objective(formula);
        return lossOf(objective, batchOf(prior));
    }

    static double sigmoid(double f) { return 1 / (1 + std::exp(-f)); }

    static constexpr double kClose = 2e-6;

private Q_SLOTS:
    void theRisks()
    {
        // Rp+ = 0.25, Rp- = 0.75 and Ru- = 0.375, so N is 0.225 at a prior of 0.2 and -0.225 at
        // 0.8.
        for (const auto& [formula, atLow, atHigh] :
             std::vector<std::tuple<Formula, double, double>>{{naive, 0.389048, 0.389048},
                                                              {upu, 0.275, -0.025},
                                                              {nnpu, 0.275, 0.225},
                                                              {apu, 0.275, 0.425},
                                                              {imbpu, 0.265625, 0.5625}}) {
            COMPARE_NEAR(lossOf(formula, 0.2), atLow, kClose);
            COMPARE_NEAR(lossOf(formula, 0.8), atHigh, kClose);
        }
    }

    void nnpuTurnsBackWhereUpuGoesOn()
    {
        const auto slopeOnU = [](const Formula& formula) {
            const Tensor u = at::zeros(1).requires_grad_();
            formula(logitsOf({0.75}), u, 0.8).total.backward();
            return u.grad().item<double>();
        };
        QCOMPARE(slopeOnU(upu), 0.25);
        QCOMPARE(slopeOnU(nnpu), -0.25);
    }

    void pusb()
    {
        // Rp+ = ln 4/3, Rp- = ln 4, Ru- = (ln 2 + ln 4/3) / 2.
        Pusb objective;
        COMPARE_NEAR(lossOf(objective, batchOf(0.2)), 0.270692, kClose);
        COMPARE_NEAR(lossOf(objective, batchOf(0.8)), 0.618621, kClose);
        const double cut = objective.cut(at::arange(10.0), 0.2);
        QVERIFY(cut > 7 && cut <= 8);
    }

    void setAwareSets()
    {
        const auto inSetsOf = [](std::int64_t size) {
            return lossOf([size](const Tensor& p, const Tensor& u,
                                 double prior) { return setAware(p, u, prior, size); },
                          0.2);
        };
        // ln 4/3 - 0.2 ln 0.375 - 0.8 ln 0.625.
        COMPARE_NEAR(inSetsOf(2), 0.859851, kClose);
        COMPARE_NEAR(inSetsOf(16), 0.859851, kClose);
        COMPARE_NEAR(inSetsOf(1), 0.887958, kClose);
    }

    void dcpuOverTwoSteps()
    {
        // h = 1.375. The floor w is 0.025 and then 0.0375, and T is 0 and then 0.00275.
        DcPu floored(at::kCPU);
        COMPARE_NEAR(lossOf(floored, batchOf(0.8)), 0.226891, kClose);
        COMPARE_NEAR(lossOf(floored, batchOf(0.8)), 0.243172, kClose);
        DcPu free(at::kCPU);
        COMPARE_NEAR(lossOf(free, batchOf(0.2)), 0.275001, kClose);
    }

    void vpu()
    {
        Vpu bare(0);
        COMPARE_NEAR(lossOf(bare, batchOf(0.2)), std::log(0.375 / 0.75), kClose);
        const double m = Sampler(7, at::kCPU).beta(0.3);
        double mixup = 0;
        for (const auto& [x, s] : {std::pair{0.0, 0.5}, {-std::log(3), 0.25}}) {
            const double mixed = sigmoid(m * x + (1 - m) * std::log(3));
            mixup += std::pow(std::log((m * s + 1 - m) / mixed), 2) / 2;
        }
        QCOMPARE_GT(mixup, 1e-4);
        Vpu weighted(3);
        COMPARE_NEAR(lossOf(weighted, batchOf(0.9)), std::log(0.5) + 3 * mixup, kClose);
        COMPARE_NEAR(sigmoid(bare.cut(logitsOf({0.1, 0.6, 0.3}), 0.2)), 0.3, kClose);
    }

    void rankPruning()
    {
        // b = 0.6, which two of P and one of U reach.
        const auto [rho, dropped] = pruningFor(at::tensor({0.9, 0.7, 0.5, 0.3}),
                                               at::tensor({0.8, 0.1, 0.2, 0.05, 0.3, 0.4}));
        QCOMPARE(rho, 1.0 / 3);
        QCOMPARE(dropped, 2);
        QCOMPARE(pruningFor(at::tensor({0.5}), at::tensor({0.7, 0.8})).dropped, 1);
    }

    void pubn()
    {
        // 0.2 (ln 4/3 + 0.25 ln 4 / 2) + 0.8 ln 4/3 / 2.
        Pubn objective(logitsOf({0.8, 0.2, 0.8, 0.2}), 0);
        COMPARE_NEAR(lossOf(objective, batchOf(0.2)), 0.207267, kClose);
    }

    void selfPu()
    {
        // It trusts 0.1 and 0.75. nnPU on the rest is 0.375, the trusted cost 0.333848, the teacher
        // is 0.0145 away, and only the first of the peer's differences is small: 0.01 / 2.
        const Minibatch batch = batchOf(0.5, {0.5, 0.5, 0.25, 0.75, 0.1}, 1);
        const Opinions opinions{batch.pass.logits, logitsOf({0.7, 0.5, 0.25, 0.9, 0.2}),
                                logitsOf({0.5, 0.6, 0.75, 0.5, 0.5})};
        COMPARE_NEAR(studentLoss(batch, opinions, 0.5).total.item<double>(), 0.718198, kClose);
        // At the start nothing is trusted, and all four networks agree: nnPU, twice.
        SelfPu objective(identity());
        COMPARE_NEAR(lossOf(objective, batchOf(0.2)), 0.55, kClose);
    }

    void lagamsTerms()
    {
        COMPARE_NEAR(balancedLoss(logitsOf({0.75, 0.5}), at::tensor({1.F, 0.25F})).item<double>(),
                     0.530961, kClose);
        // (ln(1 + 1/e) + ln(1 + 1/e^2)) / 2.
        COMPARE_NEAR(contrastiveLoss(at::tensor({0.07F, 0.14F}).diag(), at::eye(2)).item<double>(),
                     0.220095, kClose);
        const Tensor angles = at::tensor({0.0F, 0.3F, 1.5F, 1.6F, 0.1F});
        QCOMPARE(toIndices(groupsOf(at::stack({angles.cos(), angles.sin()}, 1), 2)),
                 (std::vector<std::int64_t>{0, 0, 1, 1, 0}));
    }

    void lagamLooksAheadAsAFiniteDifferenceDoes()
    {
        at::manual_seed(1);
        const Tensor hidden = at::randn({12, 3}, at::kDouble);
        const Tensor labels = at::rand(12, at::kDouble);
        const Tensor support = at::randn({6, 3}, at::kDouble);
        const Tensor truth = at::arange(6, at::kDouble) % 2;
        const LiveLayer layer{Layer::Kind::Linear, 1, at::randn({1, 3}, at::kDouble),
                              at::randn(1, at::kDouble)};
        const auto lossAhead = [&](const Tensor& targets) {
            const Tensor w = layer.weight.clone().requires_grad_();
            const Tensor b = layer.bias.clone().requires_grad_();
            at::binary_cross_entropy_with_logits(at::linear(hidden, w, b).flatten(), targets)
                .backward();
            const Tensor ahead = at::linear(support, w - 1e-3 * w.grad(), b - 1e-3 * b.grad());
            return at::binary_cross_entropy_with_logits(ahead.flatten(), truth).item<double>();
        };
        const Tensor rises = lookAhead(layer, hidden, labels, support, truth);
        QVERIFY(rises.any().item<bool>() && !rises.all().item<bool>());
        for (int i = 0; i < 12; ++i) {
            QCOMPARE(rises[i].item<bool>(),
                     lossAhead(labels + 0.01 * at::eye(12)[i]) < lossAhead(labels));
        }
    }

    void distPuOnANetworkWithAndWithoutAlignment()
    {
        // In the warm-up: 0.275 / 0.4, or the naive loss, and a tenth of the entropy 0.627741.
        const distpu::Setting setting{1, 1, {0.1, 3, 0.3}, 0.5};
        for (const auto& [aligned, base] : {std::pair{true, 0.6875}, {false, 0.389048}}) {
            distpu::NetworkObjective objective(setting, aligned, at::zeros(4));
            COMPARE_NEAR(lossOf(objective, batchOf(0.2)), base + 0.0627741, kClose);
        }
    }

    void knnIsMinusTheDistanceToTheKthNearest()
    {
        const auto onCircle = [](at::ArrayRef<float> degrees, float radius) {
            const Tensor angles = at::tensor(degrees).deg2rad();
            return toMatrix(radius * at::stack({angles.cos(), angles.sin()}, 1));
        };
        // The second nearest are 60, 150, 180 and 30 degrees away, and the distances are chords.
        const TrainingInput input{.pool = onCircle({0, 150, 180, 30}, 3),
                                  .positives = onCircle({0, 60}, 1),
                                  .prior = 0.25};
        const Knn knn;
        const auto f = train(knn, Options::parse(knn.info().options, {{"k", "2"}}).value(), input)
                           .value()
                           .step.logits;
        QVERIFY(f[3] >= 0 && f[0] < 0);
        COMPARE_NEAR((f[0] - f[1]) / (f[3] - f[0]), (1.931852 - 1) / (1 - 0.517638), 1e-3);
        COMPARE_NEAR((f[0] - f[2]) / (f[3] - f[0]), (2 - 1) / (1 - 0.517638), 1e-3);
    }
};

KINDRED_SUITE(RivalsTest)

} // namespace kindred::test

#include "rivalstest.moc"
