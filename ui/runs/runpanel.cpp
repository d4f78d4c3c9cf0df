#include "ui/runs/runpanel.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "pipeline/settingscheck.h"
#include "results/measures.h"
#include "results/wording.h"
#include "ui/charts/look.h"
#include "ui/runs/forecastbox.h"
#include "ui/runs/optionform.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QSpinBox>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString describe(const Ranking& ranking, const Labels& truth)
{
    const Run& run = ranking.run;
    if (ranking.items.isEmpty()) {
        return {};
    }
    const QString negatives = run.negativeCount > 0
                                  ? tr(" and ") + countText(run.negativeCount, tr("negative"))
                                  : QString();
    const QString scored = countText(ranking.items.size(), tr("image"));
    QStringList lines{
        (run.isSort() ? tr("Sorted %1 from %2.") : tr("Ranked %1 from %2."))
            .arg(scored, run.isDrift() ? tr("a reference of ") + countText(run.pickCount)
                                       : describeQuery(run) + negatives),
        run.isDrift() || run.isSort() || run.model.empty() || run.foundNothing()
            ? QString()
            : tr("Expected share: %1.").arg(describePrior(run.prior)),
        run.isCalibrated()
            ? tr("Scores are calibrated on %1.").arg(countText(run.cut()->answers, tr("answer")))
            : QString(),
        describeGrouping(run),
        describeDetail(run),
        describeStop(run),
        describeScale(run)};
    if (run.applied) {
        lines = {tr("The saved model “%1” scored %2 in “%3”.")
                     .arg(QFileInfo(run.applied->model).fileName(), scored,
                          QFileInfo(run.poolFolder).fileName()),
                 describeGrouping(run)};
    }
    lines.removeAll(QString());
    if (const auto quality = truth.isEmpty() ? std::nullopt : measureRun(run, truth)) {
        lines << tr("Measured, labels aside: AP %1, precision %2, recall %3.")
                     .arg(QString::number(quality->averagePrecision, 'f', 3),
                          percentText(quality->precision), percentText(quality->recall));
    } else if (!truth.isEmpty()) {
        lines << tr("Nothing is measured: the known answers need positives and negatives besides "
                    "your labels.");
    }
    return lines.join(u'\n');
}

} // namespace

RunPanel::RunPanel(TaskSession& session, Banner& banner)
    : m_session(&session), m_banner(&banner), m_method(new QComboBox), m_prior(new QLineEdit),
      m_groupBy(new QComboBox), m_falseFlags(new QLineEdit), m_encoder(new QComboBox),
      m_detail(new QComboBox), m_seed(new QSpinBox), m_methodOptions(new OptionForm),
      m_encoderOptions(new OptionForm), m_result(plainLabel()),
      m_resultJob(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    m_method->setObjectName("method");
    m_method->setMaxVisibleItems(30);
    m_method->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_prior->setObjectName("prior");
    m_prior->setPlaceholderText(tr("auto, 2% or 1 in 50"));
    m_prior->setToolTip(
        plainTip(tr("The share of the pool that is wanted (π) or shifted (1 − π), which the papers "
                    "call the prior. Left empty, it is estimated.")));
    m_result->setObjectName("runResult");
    m_result->setTextInteractionFlags(Qt::TextSelectableByMouse);

    QWidget* advanced = makeAdvanced();
    auto* fold = new QToolButton;
    fold->setObjectName("advanced");
    fold->setText(tr("Advanced"));
    fold->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    fold->setArrowType(Qt::RightArrow);
    fold->setIconSize({10, 10});
    fold->setAutoRaise(true);
    connect(fold, &QToolButton::clicked, this, [this, fold, advanced] {
        advanced->setVisible(advanced->isHidden());
        fold->setArrowType(advanced->isHidden() ? Qt::RightArrow : Qt::DownArrow);
        Q_EMIT unfolded(!advanced->isHidden());
    });

    auto* content = new QWidget;
    auto* form = new QFormLayout(content);
    form->setContentsMargins(6, 6, 6, 6);
    form->addRow(tr("&Method"), m_method);
    form->addRow(tr("Ex&pected share"), m_prior);
    m_form = form;
    makeDecisionFields();
    form->addRow(new ForecastBox(session, banner));
    form->addRow(m_result);
    form->addRow(fold);
    form->addRow(advanced);
    setAccessibleName(tr("Run settings"));
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);

    connect(m_method, &QComboBox::activated, this, &RunPanel::onMethodChosen);
    connect(m_prior, &QLineEdit::editingFinished, this, &RunPanel::applyOrComplain);
    connect(m_prior, &QLineEdit::returnPressed, this, &RunPanel::run);
    connect(&session, &TaskSession::taskChanged, this, &RunPanel::load);
    connect(&session, &TaskSession::settingsChanged, this, [this] {
        if (!m_applying) {
            load();
        }
    });
    connect(&session.runs(), &Runs::staleChanged, m_result, &QWidget::setDisabled);
    connect(&session, &TaskSession::truthChanged, this, &RunPanel::showResult);
    connect(&session.runs(), &Runs::shownChanged, this, &RunPanel::showResult);
    connect(&session.runs(), &Runs::thresholdChanged, this, &RunPanel::showResult);
    load();
}

void RunPanel::makeDecisionFields()
{
    m_groupBy->setObjectName("groupBy");
    m_groupBy->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_groupBy->setToolTip(plainTip(tr("Which images belong together, such as the frames of one "
                                      "visit. Tests and held-out figures count each group once.")));
    m_falseFlags->setObjectName("falseFlags");
    m_falseFlags->setToolTip(
        plainTip(tr("The share of sound images that may be flagged for being odd.")));
    m_form->addRow(tr("&Group by"), m_groupBy);
    m_form->addRow(tr("Fa&lse flags"), m_falseFlags);
    connect(m_groupBy, &QComboBox::activated, this, &RunPanel::onGroupByChosen);
    connect(m_falseFlags, &QLineEdit::editingFinished, this, &RunPanel::applyOrComplain);
}

void RunPanel::showGroupBy(const QString& groupBy)
{
    m_groupBy->clear();
    for (const QString& name : groupByNames()) {
        m_groupBy->addItem(name, name);
    }
    if (!groupByNames().contains(groupBy)) {
        m_groupBy->addItem(QFileInfo(groupBy).fileName(), groupBy);
    }
    m_groupBy->addItem(tr("a list…"));
    m_groupBy->setCurrentIndex(m_groupBy->findData(groupBy));
}

void RunPanel::onGroupByChosen()
{
    if (m_groupBy->currentData().isNull()) {
        const QString file =
            QFileDialog::getOpenFileName(this, tr("A list with the columns path and group"));
        showGroupBy(file.isEmpty() ? m_session->settings().groupBy : file);
    }
    applyOrComplain();
}

QWidget* RunPanel::makeAdvanced()
{
    m_encoder->setObjectName("encoder");
    m_encoder->setAccessibleName(tr("Encoder"));
    m_encoder->setEditable(true);
    m_encoder->addItems(encoderNames() << kBestEncoder << kNoEncoder);
    m_encoder->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_encoder->setToolTip(plainTip(
        tr("One of these, the Hugging Face name of a ViT or DINOv2 model, or a folder with "
           "config.json and model.safetensors. With none, a network is trained on the pixels.")));
    auto* browse = new QToolButton;
    browse->setIcon(lineIcon(u"open"_s));
    browse->setText(tr("Take the encoder from a folder"));
    browse->setToolTip(browse->text());
    connect(browse, &QToolButton::clicked, this, [this, browse] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, browse->text());
            !folder.isEmpty()) {
            m_encoder->setCurrentText(folder);
            onEncoderEdited();
        }
    });
    auto* encoderRow = new QHBoxLayout;
    encoderRow->addWidget(m_encoder, 1);
    encoderRow->addWidget(browse);
    m_detail->setObjectName("detail");
    m_detail->setAccessibleName(tr("Detail"));
    m_detail->addItems(detailNames());
    m_detail->setToolTip(plainTip(tr("Whether to look at the small parts of each image too. Those "
                                     "find small things, and give heat maps.")));
    m_seed->setAccessibleName(tr("Seed"));
    m_seed->setRange(0, std::numeric_limits<int>::max());

    auto* advanced = new QWidget;
    auto* form = new QFormLayout(advanced);
    form->setContentsMargins(0, 0, 0, 0);
    form->addRow(tr("encoder"), encoderRow);
    form->addRow(tr("detail"), m_detail);
    form->addRow(m_encoderOptions);
    form->addRow(tr("seed"), m_seed);
    form->addRow(m_methodOptions);
    advanced->hide();

    connect(m_encoder, &QComboBox::activated, this, &RunPanel::onEncoderEdited);
    connect(m_encoder->lineEdit(), &QLineEdit::editingFinished, this, &RunPanel::onEncoderEdited);
    connect(m_detail, &QComboBox::activated, this, &RunPanel::applyOrComplain);
    connect(m_seed, &QSpinBox::editingFinished, this, &RunPanel::applyOrComplain);
    connect(m_methodOptions, &OptionForm::edited, this, &RunPanel::applyOrComplain);
    connect(m_encoderOptions, &OptionForm::edited, this, &RunPanel::applyOrComplain);
    return advanced;
}

void RunPanel::load()
{
    // A field that is replaced while it has the keyboard reports an edit.
    const QScopedValueRollback loading(m_loading, true);
    const RunSettings settings = m_session->settings();
    showMethods(settings);
    m_prior->setText(settings.prior ? QString::number(100 * *settings.prior, 'g', 10) + u'%'
                                    : QString());
    showGroupBy(settings.groupBy);
    m_falseFlags->setText(QString::number(100 * settings.falseFlags, 'g', 10) + u'%');
    m_form->setRowVisible(m_falseFlags, settings.task == Task::Drift);
    m_form->setRowVisible(m_method, !m_session->sorts());
    m_form->setRowVisible(m_prior, !m_session->sorts());
    m_methodOptions->setVisible(!m_session->sorts());
    m_seed->setValue(static_cast<int>(settings.seed));
    m_encoder->setCurrentText(settings.encoder.name);
    m_detail->setCurrentText(nameOf(settings.encoder.detail));
    showMethodOptions(settings.options);
    showEncoderOptions(settings.encoder.settings);
    showResult();
}

void RunPanel::showMethods(const RunSettings& settings)
{
    m_method->clear();
    for (const auto& method : m_session->methods().methods()) {
        if (settings.task == Task::Drift || !readsClassifier(*method)) {
            const MethodInfo info = method->info();
            m_method->addItem(QString::fromStdString(info.title),
                              QString::fromStdString(info.name));
            m_method->setItemData(m_method->count() - 1,
                                  plainTip(QString::fromStdString(info.help)), Qt::ToolTipRole);
        }
    }
    m_method->setCurrentIndex(std::max(0, m_method->findData(settings.method)));
}

void RunPanel::onMethodChosen()
{
    const RunSettings& settings = m_session->settings();
    const auto before = m_session->methods().find(settings.method);
    const auto chosen = m_session->methods().find(m_method->currentData().toString());
    if (before && chosen && m_encoder->currentText() == usualEncoderFor(**before, settings.task)) {
        m_encoder->setCurrentText(usualEncoderFor(**chosen, settings.task));
    }
    showMethodOptions({});
    applyOrComplain();
}

void RunPanel::showMethodOptions(const Settings& values)
{
    const auto method = m_session->methods().find(m_method->currentData().toString());
    m_methodOptions->setOptions(method ? (*method)->info().options : std::vector<OptionSpec>(),
                                values);
}

void RunPanel::showEncoderOptions(const Settings& values)
{
    const QString name = m_encoder->currentText().trimmed();
    m_onPixels = name == kNoEncoder;
    const EncoderChoice& present = m_session->settings().encoder;
    m_onFiles = present.isImported() && present.name == name;
    m_encoderOptions->setOptions(m_onFiles ? std::vector<OptionSpec>() : encoderOptions(name),
                                 values);
}

void RunPanel::onEncoderEdited()
{
    if (!m_loading &&
        (m_onFiles || m_onPixels != (m_encoder->currentText().trimmed() == kNoEncoder))) {
        const QScopedValueRollback loading(m_loading, true);
        showEncoderOptions({});
        const auto method = m_session->methods().find(m_method->currentData().toString());
        if (m_onPixels && method && !(*method)->info().trainsNetworks) {
            m_method->setCurrentIndex(m_method->findData(RunSettings().method));
            showMethodOptions({});
        }
    }
    applyOrComplain();
}

Result<> RunPanel::apply()
{
    RunSettings settings;
    settings.method = m_method->currentData().toString();
    settings.options = m_methodOptions->values();
    settings.encoder.name = m_encoder->currentText().trimmed();
    settings.encoder.settings = m_encoderOptions->values();
    if (const EncoderChoice& present = m_session->settings().encoder;
        present.isImported() && present.name == settings.encoder.name) {
        settings.encoder = present;
    }
    settings.encoder.detail = static_cast<Detail>(m_detail->currentIndex());
    settings.words = m_session->settings().words;
    settings.detections = m_session->settings().detections;
    settings.seed = m_seed->value();
    settings.groupBy = m_groupBy->currentData().toString();
    TRY_ASSIGN(const auto falseFlags, parseFalseFlags(m_falseFlags->text()));
    settings.falseFlags = falseFlags;
    if (const QString text = m_prior->text().trimmed(); !text.isEmpty() && text != "auto"_L1) {
        TRY_ASSIGN(const auto prior, parsePrior(text));
        settings.prior = prior;
    }
    const QScopedValueRollback applying(m_applying, true);
    return m_session->setSettings(settings);
}

void RunPanel::applyOrComplain()
{
    if (!m_loading) {
        m_banner->check(apply());
    }
}

void RunPanel::run()
{
    m_banner->clear();
    m_banner->check(apply().and_then([this] { return m_session->run(); }));
}

void RunPanel::showResult()
{
    const Run* shown = m_session->runs().shown();
    const Labels& truth = m_session->truth();
    m_resultJob.compute<QString>(
        m_session->isLarge() && !truth.isEmpty(),
        [ranking = m_session->runs().ranking(), truth] { return describe(ranking, truth); },
        [this](const QString& text) { m_result->setText(text); });
    m_result->setVisible(shown != nullptr);
}

} // namespace kindred
