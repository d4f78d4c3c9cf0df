#include "support/suite.h"

#include "bench/device/madeup.h"
#include "compute/networks/architectures.h"
#include "compute/selfcheck.h"
#include "compute/training/trainingplan.h"
#include "distpu/distpu.h"
#include "rivals/risks.h"
#include "rivals/rivals.h"

namespace kindred::test {

/// nnPU on a device whose memory holds batches of only so many images.
class Cramped : public Method {
public:
    /// Without a `message`, it fails as LibTorch's allocator does.
    explicit Cramped(std::int64_t room, std::string message = {})
        : m_room(room), m_message(std::move(message))
    {
    }

    MethodInfo info() const override
    {
        return {.name{}, .title{}, .help{}, .options = scheduleOptions()};
    }

    void fit(const Problem& problem, const Options& options, const std::stop_token& stop,
             const Observer& observer) const override
    {
        rivals::Plain objective([this](const Tensor& p, const Tensor& u, double prior) {
            TORCH_CHECK(u.size(0) <= m_room || m_message.empty(), m_message);
            TORCH_CHECK_WITH(OutOfMemoryError, u.size(0) <= m_room, "CUDA out of memory.");
            return rivals::nnpu(p, u, prior);
        });
        runPlan(
            {scheduleFor(problem, options), [&](Trainer& trainer) { trainer.train(objective); }},
            problem, stop, observer);
    }

private:
    std::int64_t m_room;
    std::string m_message;
};

/// The networks, and the trainer that they share.
class NetworkTest : public QObject {
    Q_OBJECT

    static Network networkOf(NetworkKind kind, int planes, int side)
    {
        Sampler sampler(0, at::kCPU);
        return pixelNetwork(kind, planes, side, sampler);
    }

    static double gap(const Tensor& a, const Tensor& b)
    {
        return (a - b).abs().max().item<double>();
    }

    static Result<Trained> run(const Method& method, const TrainingInput& input,
                               const Settings& settings, const std::stop_token& stop = {})
    {
        return train(method, Options::parse(method.info().options, settings).value(), input, stop);
    }

    static std::vector<std::shared_ptr<const Method>> allMethods()
    {
        auto methods = rivalMethods();
        methods.push_back(std::make_shared<DistPu>());
        return methods;
    }

private Q_SLOTS:
    void init() { at::manual_seed(0); }

    void theNetworksHaveThePapersShapes()
    {
        // Counted by hand, and for resnet50 torchvision's 25,557,032 with 999 fewer outputs.
        for (const auto& [kind, planes, side, expected] :
             {std::tuple{NetworkKind::Mlp, 1, 28, 507'901},
              {NetworkKind::Cnn, 3, 32, 3'013'997},
              {NetworkKind::Resnet50, 3, 224, 25'557'032 - 999 * 2049}}) {
            std::int64_t count = 0;
            for (const auto& parameter : networkOf(kind, planes, side).parameters(1, 0)) {
                count += parameter.value.numel();
            }
            QCOMPARE(count, expected);
        }
    }

    void aPublishedNetworkStartsAndDecaysAsTheAuthors()
    {
        Sampler sampler(0, at::kCPU);
        const auto mlp = pixelNetwork(NetworkKind::Mlp, 1, 28, sampler, true).parameters(1, 0.5);
        COMPARE_NEAR(mlp.front().value.std().item<double>(), std::sqrt(2.0 / 784), 5e-4);
        // A uniform distribution ends at 1.73 deviations.
        QCOMPARE_GT((mlp.front().value.max() / mlp.front().value.std()).item<double>(), 3);
        QCOMPARE(mlp.back().value.item<double>(), 0.0);
        QCOMPARE(mlp.back().weightDecay, 0.5);
        QCOMPARE(networkOf(NetworkKind::Mlp, 1, 28).parameters(1, 0.5).back().weightDecay, 0.0);
        const auto resnet = pixelNetwork(NetworkKind::Resnet50, 3, 32, sampler, true).state();
        COMPARE_NEAR(resnet.front().std().item<double>(), std::sqrt(2.0 / (64 * 7 * 7)), 1e-3);
    }

    void adamByHand()
    {
        // Of w^2 / 2 with decay 1, from 1 at rate 0.1: the gradients are 2 and 1.8, so the second
        // step is 0.1 (0.36 / 0.19) / sqrt(0.007236 / 0.001999).
        const Tensor w = at::ones(1).requires_grad_();
        Adam adam({{w, 0.1, 1}});
        adam.descend(w.square().sum() / 2);
        COMPARE_NEAR(w.item<double>(), 0.9, 1e-6);
        adam.descend(w.square().sum() / 2);
        COMPARE_NEAR(w.item<double>(), 0.800412, 1e-6);
    }

    void theRateFallsAlongACosine()
    {
        const Phase phase{10, 5, 1};
        QCOMPARE(phase.rateAt(0), 5.0);
        QCOMPARE(phase.rateAt(1.0 / 3), 4.0);
        QCOMPARE(phase.rateAt(1), 1.0);
    }

    void foldedBatchNormsGiveTheSameLogits()
    {
        const at::NoGradGuard noGradient;
        const Network network = networkOf(NetworkKind::Mlp, 1, 4);
        for (const Tensor& tensor : network.state()) {
            tensor.add_(at::rand_like(tensor) / 20);
        }
        const Tensor x = 2 * at::randn({2500, 1, 4, 4}) + 1;
        Tensor logits;
        for (int step = 0; step < 80; ++step) {
            logits = network(x).logits;
        }
        QCOMPARE_LE(gap(forward(network.model(), x).flatten(), logits),
                    0.02 * logits.std().item<double>());
    }

    void mixingAfterTheStemIsMixingTheImages()
    {
        for (const NetworkKind kind : {NetworkKind::Mlp, NetworkKind::Cnn}) {
            const Network network = networkOf(kind, 3, 8);
            const Tensor x = at::randn({6, 3, 8, 8});
            const auto mixed = [](const Tensor& rows) { return at::lerp(rows, rows.flip(0), 0.3); };
            QCOMPARE_LE(
                gap(network.logitsFromStem(mixed(network(x).stem)), network(mixed(x)).logits),
                1e-4);
        }
    }

    void mixedPrecisionKeepsWeightsAndLogitsInFp32()
    {
        for (const NetworkKind kind : {NetworkKind::Mlp, NetworkKind::Cnn, NetworkKind::Resnet50}) {
            Network network = networkOf(kind, 3, 16);
            const Tensor x = at::randn({16, 3, 16, 16});
            const Tensor exact = network(x).logits.detach();
            network.setMixedPrecision(true);
            const Tensor mixed = network(x).logits;
            QCOMPARE(mixed.scalar_type(), at::kFloat);
            QCOMPARE_GT(gap(mixed, exact), 0);
            QCOMPARE_LE(gap(mixed, exact), 0.4 * exact.std().item<double>());
            mixed.square().sum().backward();
            const Tensor gradient = network.state().front().grad();
            QCOMPARE(gradient.scalar_type(), at::kFloat);
            QVERIFY(gradient.isfinite().all().item<bool>() && gradient.any().item<bool>());
        }
    }

    void streamedImagesAreTheHeldOnes()
    {
        const TrainingInput input = pixelTask(NetworkKind::Cnn, 16, 800);
        const Matrix positives = input.positives.matrix();
        const Problem problem{
            .pool = &input.pool, .positives = &positives, .prior = {}, .network = &*input.network};
        DataLoader held(problem);
        DataLoader streamed(problem);
        QVERIFY(held.hold({}) && streamed.hold({}, 1000));
        const Tensor rows = at::randperm(900);
        QCOMPARE_LE(gap(held.read(rows), streamed.read(rows)), 1e-5);
        COMPARE_NEAR(held.read(rows).select(1, 2).std().item<double>(), 1, 0.05);
        const Model mean{{Layer::Kind::PlaneMeans}, {.weight = {1, 3, {1, 0, 0}}}};
        QCOMPARE_LE(gap(streamed.logitsOf(mean, rows, [](std::int64_t) { return true; }),
                        held.read(rows).select(1, 0).mean({1, 2})),
                    1e-5);
    }

    void everyMethodLearnsOnPixelsAndResumesExactly()
    {
        const Settings brief{{"epochs", "4"}, {"batch", "32"}};
        for (const auto& method : allMethods()) {
            const std::string name = method->info().name;
            TrainingInput input = pixelTask(NetworkKind::Mlp, 16, 160);
            const std::vector<float> whole = run(*method, input, brief).value().step.logits;
            const Tensor f = at::tensor(whole);
            QVERIFY2((f.slice(0, 0, 32).median() > f.slice(0, 32).quantile(0.9)).item<bool>(),
                     name.c_str());

            // Stopped twice, in mid-epoch: in the first stage, and in the last.
            TrainingState kept;
            input.network->keep = [&](const TrainingState& state) { kept = state; };
            TrainingState earlier;
            for (const double share : {0.13, 0.9}) {
                std::stop_source stop;
                input.network->progress = [&](std::string_view stage, double done, double total) {
                    if (stage == "Training" && done / total > share) {
                        stop.request_stop();
                    }
                };
                QCOMPARE(run(*method, input, brief, stop.get_token()).error().kind,
                         Error::Kind::Stopped);
                QCOMPARE_GT(kept.done, share);
                earlier = kept;
                input.network->resumeFrom = &earlier;
            }
            input.network->progress = NetworkWork().progress;
            QVERIFY2(run(*method, input, brief).value().step.logits == whole, name.c_str());
        }
    }

    void oneUnlabeledImageIsEnough()
    {
        TrainingInput input = pixelTask(NetworkKind::Mlp, 16, 8);
        for (std::int64_t row = 1; row < 8; ++row) {
            input.steering.corrections.push_back({row, Label::Negative});
        }
        for (const auto& method : allMethods()) {
            const auto trained = run(*method, input, {{"epochs", "2"}});
            QVERIFY2(trained && trained->ending != Ending::NotANumber, method->info().name.c_str());
        }
    }

    void aBatchThatDoesNotFitIsHalved()
    {
        const TrainingInput input = pixelTask(NetworkKind::Mlp, 16, 160);
        const Settings brief{{"epochs", "8"}, {"batch", "128"}};
        std::vector<std::string> notes;
        const Cramped cramped(40);
        const Step step = train(cramped, *Options::parse(scheduleOptions(), brief), input, {},
                                [&](const Trained& soFar) {
                                    std::ranges::copy(soFar.step.notes, std::back_inserter(notes));
                                })
                              .value()
                              .step;
        QCOMPARE(notes.size(), 1U);
        VERIFY_HAS(QString::fromStdString(notes[0]), "cut to 32 images");
        const Tensor f = at::tensor(step.logits);
        QCOMPARE_GT(f.slice(0, 0, 32).min().item<float>(), f.slice(0, 32).max().item<float>());
        VERIFY_FAILS(run(Cramped(1), input, brief), "The GPU ran out of memory");
    }

    void aLibrarysFailedAllocationCountsAsOutOfMemory()
    {
        const TrainingInput input = pixelTask(NetworkKind::Mlp, 16, 40);
        const Settings brief{{"epochs", "1"}, {"batch", "32"}};
        for (const char* message :
             {"CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
              "cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED",
              "CUDA error: out of memory"}) {
            VERIFY_OK(run(Cramped(10, message), input, brief));
            VERIFY_FAILS(run(Cramped(1, message), input, brief), "The GPU ran out of memory");
        }
        VERIFY_FAILS(run(Cramped(10, "CUDA error: misaligned address"), input, brief),
                     "misaligned");
    }

    void theSelfCheckPassesRoundingAndCatchesFaults()
    {
        const CheckResults sound = runSelfCheck(at::kCPU, at::kHalf);
        VERIFY_OK(compareWithCpu(sound));
        for (const auto& [work, result] : sound) {
            for (const Tensor& wrong : {1.03 * result, result.flip(-1), result * NAN}) {
                CheckResults faulty = sound;
                faulty[work] = wrong;
                VERIFY_FAILS(compareWithCpu(faulty), work.c_str());
            }
        }
    }
};

KINDRED_SUITE(NetworkTest)

} // namespace kindred::test

#include "networktest.moc"
