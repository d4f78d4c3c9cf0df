#include "support/suite.h"

#include "compute/drift/discriminant.h"
#include "compute/fastpaths.h"
#include "compute/neighbors/neighbors.h"
#include "compute/training/heads.h"
#include "compute/training/sampler.h"
#include "encoders/vit/x86/bytemath.h"
#include "encoders/vit/x86/packedattention.h"

namespace kindred::test {

/// The numerical building blocks, against plain double-precision LibTorch.
class TensorTest : public QObject {
    Q_OBJECT

    static double gap(const Tensor& a, const Tensor& b)
    {
        return (a - b).abs().max().item<double>();
    }
    static Tensor unit(const Tensor& x) { return x / x.square().sum(-1, true).sqrt(); }

    static Rows rowsOf(const Tensor& x)
    {
        return {x.data_ptr<float>(), x.size(0), x.size(1), x.stride(0)};
    }

    using Finish = PackedLinear::Finish;

    /// Added to ones, if that is the finish.
    static Tensor packedLinear(const Tensor& x, const Tensor& weight, const Tensor& bias,
                               Precision precision = Precision::Int16,
                               Finish finish = Finish::Store)
    {
        PackedLinear layer;
        layer.pack(rowsOf(weight), toVector(bias), precision);
        NarrowRows input;
        input.assign(rowsOf(x), precision);
        const Tensor y = at::ones({x.size(0), weight.size(0)});
        layer.apply(input, rowsOf(y), finish);
        return y;
    }

private Q_SLOTS:
    void init() { at::manual_seed(0); }

    void outlierEvidenceMatchesAFullDistanceMatrix()
    {
        const Tensor reference = at::randn({200, 8}) + 3;
        const Tensor pool = at::cat({at::randn({50, 8}) + 3, at::randn({5, 8}) - 3});
        const auto tenth = [&](const Tensor& rows, int skipped) {
            return std::get<0>(
                at::cdist(unit(rows).to(at::kDouble), unit(reference).to(at::kDouble))
                    .kthvalue(10 + skipped, 1));
        };
        const Tensor own = tenth(reference, 1);
        const Tensor evidence =
            outlierEvidence(toMatrix(reference), toMatrix(pool), Device::Cpu, {}).value();
        QCOMPARE_LT(
            gap(evidence, 2 * ((tenth(pool, 0) - own.mean()) / own.std() - 1.5).clamp(0, 3)), 1e-3);
        QCOMPARE(evidence.slice(0, 0, 50).median().item<float>(), 0.F);
        QCOMPARE(evidence.slice(0, 50).min().item<float>(), 6.F);
    }

    void narrowProductsAndGradientsMatchDoubles()
    {
        for (const auto& [count, width, heads] :
             {std::array{1, 8, 1}, {37, 24, 6}, {8195, 16, 21}, {9, 7, 2}}) {
            const Tensor x = at::randn({count, width});
            for (const Tensor& rows : {Tensor(), at::randint(count, {count + 2}, at::kLong),
                                       at::zeros({0}, at::kLong)}) {
                const Tensor weight = at::randn({width, heads}).requires_grad_();
                const Tensor chosen =
                    (rows.defined() ? x.index_select(0, rows) : x).to(at::kDouble);
                const Tensor factors = at::randn({chosen.size(0), heads}, at::kDouble);
                const Tensor product = timesNarrow(x, weight, rows).to(at::kDouble);
                (product * factors).sum().backward();
                QVERIFY(at::allclose(product, chosen.mm(weight.to(at::kDouble)), 0, 1e-4));
                QCOMPARE_LT(gap(weight.grad(), chosen.t().mm(factors)), 2e-3);
            }
        }
    }

    void int16LayerMatchesDoubles()
    {
        if (!PackedLinear::supports(Precision::Int16)) {
            QSKIP("This CPU has no AVX2.");
        }
        for (const auto& [rows, inputs, outputs] :
             {std::array{1, 1, 16}, {7, 37, 48}, {257, 1536, 144}}) {
            const Tensor x = at::randn({rows, inputs}) * 3;
            const Tensor weight = at::randn({outputs, inputs}) / std::sqrt(inputs);
            const Tensor bias = at::randn({outputs});
            const Tensor exact =
                at::linear(x.to(at::kDouble), weight.to(at::kDouble), bias.to(at::kDouble));
            const auto layer = [&](Finish finish) {
                return packedLinear(x, weight, bias, Precision::Int16, finish);
            };
            QCOMPARE_LT(gap(layer(Finish::Store), exact), 0.01);
            QCOMPARE_LT(gap(layer(Finish::Add), exact + 1), 0.01);
            QCOMPARE_LT(gap(layer(Finish::Gelu), at::gelu(layer(Finish::Store))), 2e-5);
        }
    }

    void bf16LayerRoundsOnlyItsFactors()
    {
        if (!PackedLinear::supports(Precision::Bf16)) {
            QSKIP("This CPU has no AVX2.");
        }
        const auto rounded = [](const Tensor& x) { return x.to(at::kBFloat16).to(at::kDouble); };
        for (const auto& [rows, inputs, outputs] :
             {std::array{1, 1, 16}, {13, 37, 144}, {49, 64, 64}, {257, 1100, 48}}) {
            const Tensor x = at::randn({rows, inputs}) * 3;
            const Tensor weight = at::randn({outputs, inputs}) / std::sqrt(inputs);
            const Tensor bias = at::randn({outputs});
            const Tensor exact = at::linear(rounded(x), rounded(weight), bias.to(at::kDouble));
            const auto layer = [&](Finish finish) {
                return packedLinear(x, weight, bias, Precision::Bf16, finish);
            };
            QCOMPARE_LT(gap(layer(Finish::Store), exact), 1e-4);
            QCOMPARE_LT(gap(layer(Finish::Add), exact + 1), 1e-4);
            QCOMPARE_LT(gap(layer(Finish::Gelu), at::gelu(exact)), 1e-4);
        }
    }

    void int8LayerSurvivesOutlierChannels()
    {
        if (!PackedLinear::supports(Precision::Int8)) {
            QSKIP("This CPU has no AVX2.");
        }
        for (const auto& [rows, inputs, outputs] :
             {std::array{1, 40, 16}, {7, 130, 48}, {257, 384, 144}}) {
            // Rounded as they are, most values would become 0, and the error would be over 0.2.
            Tensor x = at::randn({rows, inputs}) + 1;
            x.select(1, 3).fill_(150);
            Tensor weight = at::randn({outputs, inputs}) / std::sqrt(inputs);
            weight.select(1, 3).zero_();
            const Tensor bias = at::randn({outputs});
            const Tensor exact = at::linear(x, weight, bias);
            const auto layer = [&](Finish finish) {
                return packedLinear(x, weight, bias, Precision::Int8, finish);
            };
            const double length = x.norm(2, 1).mean().item<double>() / std::sqrt(inputs);
            QCOMPARE_LT((layer(Finish::Store) - exact).square().mean().sqrt().item<double>(),
                        0.012 * length);
            QCOMPARE_LT(gap(layer(Finish::Add), layer(Finish::Store) + 1), 1e-5);
            QCOMPARE_LT(gap(layer(Finish::Gelu), at::gelu(layer(Finish::Store))), 2e-5);
        }
    }

    /// A Hadamard matrix is [[1, 1], [1, -1]] nested, so one value spreads evenly over its run.
    void int8RowsAreRotatedAndKeepTheirProducts()
    {
        if (!PackedLinear::supports(Precision::Int8)) {
            QSKIP("This CPU has no AVX2.");
        }
        const Tensor spikes = 5 * at::eye(128);
        const Tensor values = at::empty({128, 128}, at::kShort);
        const Tensor scales = at::empty({128, 1});
        bytemath::narrow(rowsOf(spikes), values.data_ptr<std::int16_t>(), 128,
                         scales.data_ptr<float>());
        QVERIFY(values.abs().eq(127).all().item<bool>());
        const Tensor restored = values * scales;
        QCOMPARE_LT(gap(restored.mm(restored.t()), spikes.square()), 1e-4);

        spikes[1][7] = std::numeric_limits<float>::quiet_NaN();
        const Tensor y =
            packedLinear(spikes, at::ones({16, 128}), at::zeros({16}), Precision::Int8);
        QVERIFY(y[1].isnan().all().item<bool>());
        QVERIFY(y[2].isfinite().all().item<bool>());
    }

    /// This suite runs with AVX2 alone too, so all three ways meet the same whole numbers.
    void int8ProductsAreExactInEveryWay()
    {
        if (!PackedLinear::supports(Precision::Int8)) {
            QSKIP("This CPU has no AVX2.");
        }
        const auto rounded = [](const Tensor& rows) {
            const Tensor values = at::empty({rows.size(0), 256}, at::kShort);
            const Tensor scales = at::empty({rows.size(0), 1});
            bytemath::narrow(rowsOf(rows), values.data_ptr<std::int16_t>(), 256,
                             scales.data_ptr<float>());
            return std::pair{values.to(at::kDouble), scales};
        };
        // Rows of one value round to nothing but 127 and -127, which would saturate 16-bit sums.
        const Tensor x = at::cat({at::randn({30, 200}), at::eye(200).slice(0, 0, 3)});
        const Tensor weight = at::cat({at::randn({77, 200}), at::eye(200).slice(0, 0, 3)});
        const auto [inputs, rowScales] = rounded(x);
        const auto [weights, columnScales] = rounded(weight);
        const Tensor exact = inputs.mm(weights.t()).to(at::kFloat) * rowScales * columnScales.t();
        for (const bool own : {false, true}) {
            useFastPath(FastPath::ByteProducts, own);
            QVERIFY(packedLinear(x, weight, at::zeros({80}), Precision::Int8).equal(exact));
        }
    }

    void anActivatedLayerFeedsTheNext()
    {
        if (!PackedLinear::supports(Precision::Int16)) {
            QSKIP("This CPU has no AVX2.");
        }
        NarrowRows hidden;
        for (const Precision precision : {Precision::Int16, Precision::Bf16, Precision::Int8}) {
            // The second is smaller, so that anything left from the first would show.
            for (const auto& [rows, units] : {std::array{50, 96}, {33, 37}}) {
                const Tensor x = at::randn({rows, 24});
                const Tensor first = at::randn({units, 24}) / 5;
                const Tensor second = at::randn({16, units}) / 10;
                PackedLinear expand;
                PackedLinear contract;
                expand.pack(rowsOf(first), {}, precision);
                contract.pack(rowsOf(second), {}, precision);
                NarrowRows input;
                input.assign(rowsOf(x), precision);
                expand.activate(input, rowsOf(at::empty({rows, expand.outputs()})), hidden,
                                &contract);
                const Tensor y = at::empty({rows, 16});
                contract.apply(hidden, rowsOf(y), Finish::Store);
                QCOMPARE_LT(gap(y, at::gelu(x.mm(first.t())).mm(second.t())),
                            precision == Precision::Int8 ? 0.05 : 0.02);
            }
        }
    }

    void int16LayerCannotOverflow()
    {
        if (!PackedLinear::supports(Precision::Int16)) {
            QSKIP("This CPU has no AVX2.");
        }
        const auto layer = [](const Tensor& row) {
            return packedLinear(row, at::full({80, 4096}, 100.0F), at::zeros({80}));
        };
        QCOMPARE_LT(gap(layer(at::full({1, 4096}, -100.0F)) / -4.096e7, at::ones({1})), 1e-3);
        QCOMPARE(gap(layer(at::zeros({1, 4096})), at::zeros({1})), 0.0);

        // One value makes up nearly all of each row, and Winograd's way adds two such.
        const Tensor x = at::eye(64) + 0.02 * at::randn({64, 64});
        QCOMPARE_LT(gap(packedLinear(x, x, at::zeros({64})), x.mm(x.t())), 1e-3);
        PackedLinear transposed;
        transposed.packTransposed(rowsOf(x), Precision::Int16);
        NarrowRows input;
        input.assign(rowsOf(x), Precision::Int16);
        const Tensor y = at::empty({64, 64});
        transposed.apply(input, rowsOf(y), Finish::Store);
        QCOMPARE_LT(gap(y, x.mm(x)), 1e-3);
    }

    /// One panel always takes the plain kernel, and four take the fastest that this CPU has.
    void int16KernelsAgreeToTheBit()
    {
        if (!PackedLinear::supports(Precision::Int16)) {
            QSKIP("This CPU has no AVX2.");
        }
        for (const int inputs : {1, 37, 64, 257}) {
            const Tensor x = at::randn({33, inputs}).pow(3);
            const Tensor weight = at::randn({64, inputs}).pow(3);
            const Tensor bias = at::randn({64});
            const auto together = packedLinear(x, weight, bias).split(16, 1);
            for (int panel = 0; panel < 4; ++panel) {
                QVERIFY(together[panel].equal(
                    packedLinear(x, weight.split(16)[panel], bias.split(16)[panel])));
            }
        }
    }

    void int16AttentionMatchesDoubles()
    {
        if (!PackedLinear::supports(Precision::Int16)) {
            QSKIP("This CPU has no AVX2.");
        }
        PackedAttention attention;
        // The second is smaller, so that anything left from the first would show.
        for (const auto& [tokens, size] : {std::array{70, 64}, {65, 16}}) {
            const Tensor parts = at::randn({3, tokens, size}) * 4 / std::pow(size, 0.25);
            const Tensor mixed = at::empty({tokens, size});
            attention(rowsOf(parts[0]), rowsOf(parts[1]), rowsOf(parts[2]), Precision::Int16,
                      rowsOf(mixed));
            const Tensor exact = parts.to(at::kDouble);
            QCOMPARE_LT(gap(mixed, exact[0].mm(exact[1].t()).softmax(1).mm(exact[2])), 0.01);
        }
    }

    void bf16AttentionMatchesDoubles()
    {
        if (!PackedLinear::supports(Precision::Bf16)) {
            QSKIP("This CPU has no AVX2.");
        }
        PackedAttention attention;
        for (const auto& [tokens, size, spread] :
             {std::array{257, 64, 1}, {96, 32, 40}, {50, 16, 2}, {1, 16, 1}}) {
            // Exact in bf16, so that only the weights are rounded.
            const Tensor parts =
                (at::randn({3, tokens, size}) * spread).to(at::kBFloat16).to(at::kFloat);
            const Tensor mixed = at::empty({tokens, size});
            attention(rowsOf(parts[0]), rowsOf(parts[1]), rowsOf(parts[2]), Precision::Bf16,
                      rowsOf(mixed));
            const Tensor exact = parts.to(at::kDouble);
            QCOMPARE_LT(gap(mixed, exact[0].mm(exact[1].t()).softmax(1).mm(exact[2])),
                        0.01 * spread);
        }
    }

    void neighborsMatchAFullSort()
    {
        const Tensor points = unit(at::randn({1100, 8}));
        const Tensor cosines = points.mm(points.t()).fill_diagonal_(-2);
        const Tensor found = nearestNeighbors(points, 5, {})->indices;
        QCOMPARE_LT(gap(cosines.gather(1, found), std::get<0>(cosines.topk(5))), 1e-6);
    }

    void approximateNeighborsAreRealAndMostlyTheNearest()
    {
        // The copies crowd one cell, and leave others with fewer than are asked for.
        const Tensor points = at::cat({at::randn({3000, 6}), at::zeros({1500, 6})});
        for (const int k : {5, 400}) {
            const Tensor queries = at::randn({2500, 6});
            const Tensor exact = at::cdist(queries.to(at::kDouble), points.to(at::kDouble));
            const Nearest found = nearestIn(points, queries, k, {}, Search::Approximate).value();
            QCOMPARE_LT(gap(found.distances, exact.gather(1, found.indices)), 1e-3);
            QVERIFY(found.distances.diff().ge(0).all().item<bool>());
            QVERIFY(std::get<0>(found.indices.sort(1)).diff().gt(0).all().item<bool>());
            const Tensor nearest = std::get<0>(exact.topk(5, 1, false));
            const auto right = (found.distances.slice(1, 0, 5) - nearest)
                                   .lt(1e-3)
                                   .to(at::kDouble)
                                   .mean()
                                   .item<double>();
            QVERIFY2(right > 0.9 && right < 1, qPrintable(QString::number(right)));
        }
    }

    void ranksCountThePoolAbove()
    {
        const Tensor pool = at::randint(20, {300, 3}, at::kFloat);
        const Tensor heldOut = at::randint(-1, 22, {9, 3}, at::kFloat);
        const Tensor above = pool.unsqueeze(0).gt(heldOut.unsqueeze(1)).sum(1);
        QCOMPARE_LT(gap(ranksIn(pool, heldOut), (above + 0.5) / 301), 1e-6);
    }

    void smoothingByHand()
    {
        // In a ring, 4 0 0 becomes 2 0 2 and then 1 1 2.
        const Tensor next = at::tensor({1, 2, 0}, at::kLong).unsqueeze(1);
        QCOMPARE(toVector(smoothed(at::tensor({4.F, 0.F, 0.F}).unsqueeze(1), next)),
                 (std::vector<float>{1, 1, 2}));
    }

    void anchorFollowsItsDefinition()
    {
        const Tensor rawPool = at::randn({1500, 6}) * at::arange(1, 7) + 2;
        const Tensor rawPicks = at::randn({5, 6}) + 3;
        const Matrix poolRows = toMatrix(rawPool);
        const auto space =
            FeatureSpace::create(poolRows, 2, Device::Cpu, {})->forPositives(toMatrix(rawPicks));

        const auto byPart = [](const Tensor& x) {
            return unit(x.to(at::kDouble).view({-1, 2, 3})).flatten(1);
        };
        const Tensor centre = byPart(rawPool).mean(0);
        const Tensor pool = unit(byPart(rawPool) - centre);
        const Tensor mean = unit(byPart(rawPicks) - centre).mean(0);
        const Tensor covariance = at::cov(pool.t(), 0);
        const auto scaled = [&](const Tensor& w) { return w / pool.mv(w).std(false); };
        const Tensor whitened =
            (covariance + 3 * covariance.diag().mean() * at::eye(6)).inverse().mv(mean);
        const Tensor anchor = scaled(0.75 * scaled(mean) + 0.25 * scaled(whitened));

        const Tensor learns = learnsFrom(space);
        QCOMPARE(toVector(learns.sum(0)), (std::vector<float>{5, 4, 4, 4, 4, 4}));
        const Heads heads = cutAtPrior(space, anchorDirections(space, learns), 0.1);
        QCOMPARE_LT(gap(heads.weight.select(1, 0), anchor), 1e-4);

        const Step step = describeHeads(space, heads, learns);
        QCOMPARE(std::ranges::count_if(step.logits, [](float f) { return f > 0; }), 150);
        QCOMPARE_LT(gap(viewOf(applyModel(step.model, poolRows, Device::Cpu).value()).flatten(),
                        at::tensor(step.logits)),
                    1e-4);
        // The third pick is ranked by the head that left it out.
        const Tensor blind = heads.weight.select(1, 3);
        const Tensor above = space.pool().mv(blind).gt(space.positives()[2].dot(blind));
        COMPARE_NEAR(step.heldOutRanks[2], above.to(at::kFloat).mean().item<float>(), 1e-3);
    }

    void betaHasTheRightSpread()
    {
        // Beta(2, 2) has a variance of 1 / 20.
        Sampler sampler(4, at::kCPU);
        double squares = 0;
        for (int i = 0; i < 10'000; ++i) {
            squares += std::pow(sampler.beta(2) - 0.5, 2);
        }
        COMPARE_NEAR(squares / 10'000, 0.05, 0.002);
    }
};

KINDRED_SUITE(TensorTest)

} // namespace kindred::test

#include "tensortest.moc"
