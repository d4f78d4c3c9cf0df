#include "ui/samples/auditpanel.h"

#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kUsualChecks = 150;

QString describe(const AuditFigures& figures)
{
    return u"Missed: %1\nRecall: %2\nPrecision: %3"_s.arg(describeCount(figures.missed),
                                                          describeShares(figures.recall),
                                                          describeShares(figures.precision));
}

QString adviceOn(const EndedAudit& ended)
{
    return u"The audit that ended on %1 measured this, with %2, for the %3 that run %4 selected. %5"_s
        .arg(ended.date.toString(Qt::ISODate), countText(ended.figures.checks, u"check"_s),
             countText(ended.figures.inResult, u"image"_s), QString::number(ended.run),
             ended.leftOut)
        .trimmed();
}

QString adviceOn(const AuditFigures& figures)
{
    return u"These are 95% intervals for a result of %1: your picks and the suggestions above the threshold."_s
               .arg(countText(figures.inResult, u"image"_s)) +
           (figures.checksToHalve > 0 ? u" Halving the first takes about %1 more."_s.arg(
                                            countText(figures.checksToHalve, u"check"_s))
                                      : QString());
}

} // namespace

AuditPanel::AuditPanel(TaskSession& session, Banner& banner)
    : m_session(&session), m_banner(&banner), m_progress(plainLabel()), m_figures(boldLabel()),
      m_advice(plainLabel()), m_count(new QSpinBox), m_draw(new QPushButton),
      m_end(new QPushButton(u"E&nd audit…"_s)), m_recall(new QSpinBox),
      m_surely(new QCheckBox(u"Sure&ly"_s)), m_recallRow(makeRecallRow()),
      m_job(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    m_progress->setObjectName("auditProgress");
    m_figures->setObjectName("auditFigures");
    m_figures->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_advice->setObjectName("auditAdvice");
    m_count->setObjectName("auditCount");
    m_count->setAccessibleName(u"Images to draw"_s);
    m_count->setRange(20, 10'000);
    m_count->setSingleStep(50);
    m_count->setValue(kUsualChecks);
    m_count->setSuffix(u" images"_s);
    m_draw->setObjectName("draw");
    m_end->setObjectName("endAudit");
    auto* drawRow = new QHBoxLayout;
    drawRow->addWidget(m_draw);
    drawRow->addWidget(m_count);
    drawRow->addWidget(m_end);
    drawRow->addStretch();
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(6, 6, 6, 0);
    for (QLabel* widget : {m_progress, m_figures, m_advice}) {
        layout->addWidget(widget);
    }
    layout->addLayout(drawRow);
    layout->addWidget(m_recallRow);
    layout->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);

    connect(m_draw, &QPushButton::clicked, this, [this] {
        const auto draw = [this](const Result<>& kept) {
            if (m_banner->check(kept) &&
                m_banner->check(m_session->auditor().draw(m_count->value()))) {
                Q_EMIT drew();
            }
        };
        // A new audit needs its run in the project.
        Runs& runs = m_session->runs();
        m_session->auditor().started() || runs.ranking().run.pending > 0 ? draw({})
                                                                         : runs.keepThen(draw);
    });
    connect(m_end, &QPushButton::clicked, this, &AuditPanel::end);
    connect(&session, &TaskSession::labelsChanged, this, &AuditPanel::showProgress);
    connect(&session.auditor(), &Auditor::changed, this, &AuditPanel::showFigures);
    connect(&session.auditor(), &Auditor::measuresChanged, this, &AuditPanel::showFigures);
    connect(&session.runs(), &Runs::staleChanged, this, [this](bool stale) {
        stale ? m_figures->setDisabled(m_session->auditor().started()) : showFigures();
    });
    connect(&session.runs(), &Runs::thresholdChanged, this, &AuditPanel::showFigures);
}

QWidget* AuditPanel::makeRecallRow()
{
    auto* set = new QPushButton(u"&Set threshold for"_s);
    set->setObjectName("setRecall");
    connect(set, &QPushButton::clicked, this, [this] {
        m_banner->check(
            m_session->recallGoal().set(m_recall->value() / 100.0, m_surely->isChecked()));
    });
    m_recall->setObjectName("recall");
    m_recall->setAccessibleName(u"Wanted recall"_s);
    m_recall->setRange(1, 100);
    m_recall->setValue(90);
    m_recall->setSuffix(u"% recall"_s);
    m_surely->setObjectName("surely");
    m_surely->setToolTip(plainTip(
        u"Make the low end of the interval reach it. Without this, it is reached about nine times in ten."_s));
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(set);
    layout->addWidget(m_recall);
    layout->addWidget(m_surely, 1);
    return row;
}

void AuditPanel::showEvent(QShowEvent* event)
{
    QScrollArea::showEvent(event);
    showFigures();
}

void AuditPanel::showProgress()
{
    const Auditor& auditor = m_session->auditor();
    if (!isVisible()) {
        return;
    }
    const qsizetype answered = auditor.answered();
    m_progress->setText(
        auditor.started()
            ? u"%1 of %2 answered.%3"_s.arg(countText(answered), countText(auditor.checks().size()),
                                            answered < auditor.checks().size()
                                                ? u" The count ends at the first gap."_s
                                                : QString())
            : u"How many did you miss? An audit draws unlabeled images from every range of scores, "
              u"and hides the scores. "
              "Your answers give precision, recall and the number missed. The model does not learn from them."_s);
}

void AuditPanel::showFigures()
{
    const Auditor& auditor = m_session->auditor();
    if (!isVisible()) {
        return;
    }
    showProgress();

    m_draw->setText(auditor.started() ? u"&Draw more"_s : u"&Draw"_s);
    m_end->setVisible(auditor.started());
    if (const auto& ended = auditor.ended(); ended && !auditor.started()) {
        m_job.drop();
        showTexts({describe(ended->figures), adviceOn(*ended)});
        return;
    }
    m_job.compute<Texts>(
        m_session->isLarge(),
        [measure = auditor.measuring(), sample = auditor.sample(),
         ranking = m_session->runs().ranking()] {
            const std::vector<AuditImage> images = measure();
            if (images.empty()) {
                return Texts{{},
                             sample.checks.isEmpty() ? QString()
                                                     : u"Figures start after twenty answers."_s};
            }
            const AuditFigures figures = auditFigures(images, ranking.run.threshold);
            return Texts{describe(figures),
                         (adviceOn(figures) + u' ' + sample.describeLeftOut(ranking)).trimmed()};
        },
        [this](const Texts& texts) { showTexts(texts); });
}

void AuditPanel::showTexts(const Texts& texts)
{
    const bool open = m_session->auditor().started();
    m_recallRow->setVisible(open && !texts.figures.isEmpty());
    m_figures->setVisible(!texts.figures.isEmpty());
    m_figures->setText(texts.figures);
    m_figures->setDisabled(open && m_session->runs().stale());
    m_advice->setText(texts.advice);
}

void AuditPanel::end()
{
    if (QMessageBox::question(
            this, u"End the audit"_s,
            u"Its answers become ordinary labels that the model learns from, and its figures are kept as they stand. End it?"_s) ==
        QMessageBox::Yes) {
        m_session->runs().keepThen([this](const Result<>& kept) {
            m_banner->check(kept ? m_session->auditor().end() : kept);
        });
    }
}

} // namespace kindred
