#include "ui/samples/auditpanel.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>

namespace kindred {
namespace {

constexpr int kUsualChecks = 150;

QString describe(const AuditFigures& figures)
{
    return tr("Missed: %1\nShare found: %2\nShare right: %3")
        .arg(describeCount(figures.missed), describeShares(figures.recall),
             describeShares(figures.precision));
}

QString adviceOn(const EndedAudit& ended)
{
    return tr("The audit that ended on %1 measured this, with %2, for the %3 that run %4 selected. "
              "%5")
        .arg(ended.date.toString(Qt::ISODate), countText(ended.figures.checks, tr("check")),
             countText(ended.figures.inResult, tr("image")), QString::number(ended.run),
             ended.leftOut)
        .trimmed();
}

QString adviceOn(const AuditFigures& figures)
{
    return tr("These are 95% ranges for a result of %1: your picks and the images above the "
              "threshold.")
               .arg(countText(figures.inResult, tr("image"))) +
           (figures.checksToHalve > 0
                ? tr(" Another %1 would halve the range of the number missed.")
                      .arg(countText(figures.checksToHalve, tr("answer")))
                : QString());
}

} // namespace

AuditPanel::AuditPanel(TaskSession& session, Banner& banner)
    : m_session(&session), m_banner(&banner), m_progress(plainLabel()), m_figures(boldLabel()),
      m_advice(plainLabel()), m_count(new QSpinBox), m_draw(new QPushButton),
      m_end(new QPushButton(tr("E&nd…"))), m_recall(new QSpinBox),
      m_surely(new QCheckBox(tr("P&lay safe"))), m_recallRow(makeRecallRow()),
      m_job(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    m_progress->setObjectName("auditProgress");
    m_figures->setObjectName("auditFigures");
    m_figures->setToolTip(plainTip(tr("The share found of all that is wanted is the recall. The "
                                      "share right of those found is the precision.")));
    m_figures->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_advice->setObjectName("auditAdvice");
    m_count->setObjectName("auditCount");
    m_count->setAccessibleName(tr("Images to draw"));
    m_count->setRange(20, 10'000);
    m_count->setSingleStep(50);
    m_count->setValue(kUsualChecks);
    m_count->setSuffix(tr(" images"));
    m_draw->setObjectName("draw");
    m_draw->setText(tr("&Draw"));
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

    connect(m_draw, &QPushButton::clicked, this, &AuditPanel::draw);

    connect(m_end, &QPushButton::clicked, this, &AuditPanel::end);
    connect(&session, &TaskSession::labelsChanged, this, &AuditPanel::showProgress);
    connect(&session.auditor(), &Auditor::changed, this, &AuditPanel::showFigures);
    connect(&session.auditor(), &Auditor::measuresChanged, this, &AuditPanel::showFigures);
    connect(&session.runs(), &Runs::staleChanged, this, [this](bool stale) {
        stale ? m_figures->setDisabled(m_session->auditor().started()) : showFigures();
    });
    connect(&session.runs(), &Runs::thresholdChanged, this, &AuditPanel::showFigures);
}

void AuditPanel::draw()
{
    const auto draw = [this](const Result<>& kept) {
        if (m_banner->check(kept) && m_banner->check(m_session->auditor().draw(m_count->value()))) {
            Q_EMIT drew();
        }
    };
    // A new audit needs its run in the project.
    Runs& runs = m_session->runs();
    m_session->auditor().started() || runs.ranking().run.pending > 0 ? draw({})
                                                                     : runs.keepThen(draw);
}

QWidget* AuditPanel::makeRecallRow()
{
    auto* set = new QPushButton(tr("&Set threshold to find"));
    set->setObjectName("setRecall");
    connect(set, &QPushButton::clicked, this, [this] {
        m_banner->check(
            m_session->recallGoal().set(m_recall->value() / 100.0, m_surely->isChecked()));
    });
    m_recall->setObjectName("recall");
    m_recall->setAccessibleName(tr("Share of all to find"));
    m_recall->setRange(1, 100);
    m_recall->setValue(90);
    m_recall->setSuffix(tr("% of all"));
    m_surely->setObjectName("surely");
    m_surely->setToolTip(plainTip(tr("Make the low end of the interval reach it. Without this, it "
                                     "is reached about nine times in ten.")));
    auto* row = new QWidget;
    auto* layout = new QGridLayout(row);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(set, 0, 0);
    layout->addWidget(m_recall, 0, 1);
    layout->addWidget(m_surely, 1, 0);
    layout->setColumnStretch(2, 1);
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
            ? tr("%1 of %2 answered.%3")
                  .arg(countText(answered), countText(auditor.checks().size()),
                       answered < auditor.checks().size()
                           ? tr(" Skip none, since later answers would not count.")
                           : QString())
            : tr("Kindred draws unlabeled images from every range of scores, and hides the scores. "
                 "Your answers tell how much of the result is right, and how much it misses. The "
                 "model does not learn from them."));
}

void AuditPanel::showFigures()
{
    const Auditor& auditor = m_session->auditor();
    if (!isVisible()) {
        return;
    }
    showProgress();

    m_draw->setText(auditor.started() ? tr("&Draw more") : tr("&Draw"));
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
                                                     : tr("Figures start after twenty answers.")};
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
    if (QMessageBox::question(this, tr("End the audit"),
                              tr("Its answers become ordinary labels that the model learns from, "
                                 "and its figures are kept as they stand. End it?")) ==
        QMessageBox::Yes) {
        m_session->runs().keepThen([this](const Result<>& kept) {
            m_banner->check(kept ? m_session->auditor().end() : kept);
        });
    }
}

} // namespace kindred
