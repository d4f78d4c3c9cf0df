#include "ui/runs/methodsdialog.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "pipeline/comparison.h"
#include "results/measures.h"
#include "ui/charts/look.h"
#include "ui/charts/runcharts.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QHideEvent>
#include <QLabel>
#include <QPushButton>
#include <QScreen>
#include <QTreeWidget>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

enum Column : std::uint8_t { Title, Place, Estimated, Measured, Rate, Time, Note, Columns };

QString methodIn(const QTreeWidgetItem* row)
{
    return row == nullptr ? QString() : row->data(Title, Qt::UserRole).toString();
}

QString remarkOn(const QList<Run>& runs)
{
    if (runs.isEmpty()) {
        return tr("Tick the methods to run on your current labels. The one in the Run panel keeps "
                  "its options, and the others take their defaults.");
    }
    if (!standingsOf(runs).isEmpty()) {
        return tr("Ranked by how high each puts the examples that it was not shown. That needs no "
                  "negatives, and flatters a method if your examples are the easy cases.");
    }
    if (runs.first().isDrift() && !runs.first().driftResult().verdict.drift()) {
        return tr("No drift is found, so there is nothing to rank the methods by.");
    }
    return tr("These cannot be ranked: ") + whyNoRoc(runs.first());
}

} // namespace

MethodsDialog::MethodsDialog(TaskSession& session, QWidget* parent)
    : QDialog(parent), m_session(&session), m_table(new QTreeWidget), m_remark(plainLabel()),
      m_roc(
          new Chart("methodsRoc", tr("Estimated from the examples that each model did not see."))),
      m_rate(new Chart("methodsRate", tr("The share of the pool that scores 0.5 or more."))),
      m_compare(new QPushButton), m_use(new QPushButton(tr("&Use this method"))),
      m_job(session.project().jobs(), JobRunner::Lane::Heavy)
{
    setWindowTitle(tr("Compare methods"));
    m_table->setObjectName("methods");
    m_table->setAccessibleName(tr("Methods"));
    m_table->setRootIsDecorated(false);
    m_table->setAllColumnsShowFocus(true);
    m_table->setHeaderLabels({tr("Method"),
                              tr("Rank"),
                              tr("AUC, estimated"),
                              tr("AUC, measured"),
                              tr("Share"),
                              tr("Time"),
                              {}});
    m_table->headerItem()->setToolTip(Estimated, tr("With its standard error."));
    m_table->headerItem()->setToolTip(Measured,
                                      tr("Against the known answers. It enters no rank."));
    m_table->headerItem()->setToolTip(Rate, tr("Of the pool, that scores 0.5 or more."));
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_remark->setObjectName("methodsRemark");
    m_compare->setObjectName("compare");
    m_use->setObjectName("useMethod");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_compare, QDialogButtonBox::ActionRole);
    buttons->addButton(m_use, QDialogButtonBox::ActionRole);
    auto* grid = new QGridLayout(this);
    grid->addWidget(m_table, 0, 0, 2, 1);
    grid->addWidget(m_roc, 0, 1);
    grid->addWidget(m_rate, 1, 1);
    grid->addWidget(m_remark, 2, 0);
    grid->addWidget(buttons, 2, 1, Qt::AlignBottom);
    grid->setColumnStretch(0, 6);
    grid->setColumnStretch(1, 5);
    grid->setRowStretch(0, 3);
    grid->setRowStretch(1, 2);
    m_compare->setDefault(true);
    resize(QSize(1120, 640).boundedTo(screen()->availableSize() - QSize(8, 40)));

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_compare, &QPushButton::clicked, this, [this] { m_job.active() ? stop() : start(); });
    connect(m_use, &QPushButton::clicked, this, &MethodsDialog::useChosen);
    connect(m_table, &QTreeWidget::currentItemChanged, this, &MethodsDialog::showCharts);
    // Space ticks a row only from its first cell.
    connect(m_table, &QTreeWidget::itemClicked, this,
            [this](QTreeWidgetItem* row) { m_table->setCurrentItem(row, Title); });
    connect(&session, &TaskSession::taskChanged, this, &MethodsDialog::listMethods);
    connect(&session, &TaskSession::settingsChanged, this, [this] {
        if (m_session->settings().encoder != m_request.settings.encoder) {
            listMethods();
        }
    });
    listMethods();
}

void MethodsDialog::hideEvent(QHideEvent* event)
{
    if (!event->spontaneous()) {
        stop();
    }
}

void MethodsDialog::listMethods()
{
    m_runs.clear();
    stop();
    m_table->clear();
    const RunSettings& settings = m_request.settings = m_session->settings();
    QStringList ticked{settings.method, u"distpu"_s, u"nnpu"_s};
    if (!settings.encoder.trainsNetwork()) {
        ticked << u"knn"_s << u"vpu"_s
               << (settings.task == Task::Drift ? u"spuna"_s : u"similarity"_s);
    }
    for (const auto& method : m_session->methods().methods()) {
        const MethodInfo info = method->info();
        const bool suitsEncoder =
            readsClassifier(*method)
                ? settings.task == Task::Drift && settings.encoder.name == kClassifierEncoder
                : info.trainsNetworks || !settings.encoder.trainsNetwork();
        if (suitsEncoder || info.name == settings.method.toStdString()) {
            const QString name = QString::fromStdString(info.name);
            auto* row = new QTreeWidgetItem(m_table, {QString::fromStdString(info.title)});
            row->setData(Title, Qt::UserRole, name);
            row->setToolTip(Title, plainTip(QString::fromStdString(info.help)));
            row->setCheckState(Title, ticked.contains(name) ? Qt::Checked : Qt::Unchecked);
        }
    }
    m_table->setCurrentItem(rowOf(settings.method));
    showTable();
}

QTreeWidgetItem* MethodsDialog::rowOf(const QString& method) const
{
    QTreeWidgetItemIterator row(m_table);
    while (*row != nullptr && methodIn(*row) != method) {
        ++row;
    }
    return *row;
}

void MethodsDialog::start()
{
    const auto request = m_session->readyRequest();
    if (!request) {
        m_remark->setText(messageOf(request.error()));
        return;
    }
    m_request = *request;
    m_runs.clear();
    for (QTreeWidgetItemIterator row(m_table); *row != nullptr; ++row) {
        for (int column = Place; column < Columns; ++column) {
            (*row)->setText(column, {});
        }
        if ((*row)->checkState(Title) == Qt::Checked) {
            (*row)->setText(Note, tr("waiting"));
            m_waiting << methodIn(*row);
        }
    }
    showTable();
    runNext();
}

void MethodsDialog::runNext()
{
    if (!m_waiting.isEmpty()) {
        QTreeWidgetItem* row = rowOf(m_waiting.first());
        row->setText(Note, tr("running…"));
        m_job.start<Run>(
            [request = m_request, method = m_waiting.first(), methods = &m_session->methods(),
             hashes = &m_session->project().hashes()](const Job& job) {
                return tryMethod(request, method, *methods, *hashes, job);
            },
            [this, row](const Result<Run>& run) {
                if (!run && run.error().kind == Error::Kind::Stopped) {
                    stop();
                    return;
                }
                m_waiting.removeFirst();
                row->setText(Note, run ? QString() : messageOf(run.error()));
                row->setToolTip(Note, plainTip(run ? run->warnings.join(u'\n') : row->text(Note)));
                if (run) {
                    m_runs << *run;
                }
                showTable();
                runNext();
            });
    }
    showState();
}

void MethodsDialog::stop()
{
    m_job.drop();
    for (const QString& method : std::as_const(m_waiting)) {
        rowOf(method)->setText(Note, tr("stopped"));
    }
    m_waiting.clear();
    showState();
}

void MethodsDialog::showState()
{
    m_compare->setText(m_job.active() ? tr("&Stop") : tr("&Compare"));
}

void MethodsDialog::useChosen()
{
    RunSettings settings = m_session->settings();
    const QString method = methodIn(m_table->currentItem());
    if (std::exchange(settings.method, method) != method) {
        settings.options.clear();
    }
    const auto set = m_session->setSettings(settings);
    set ? accept() : m_remark->setText(messageOf(set.error()));
}

void MethodsDialog::showTable()
{
    const Labels& truth = m_session->truth();
    m_table->setColumnHidden(Measured, truth.isEmpty());
    for (const Run& run : std::as_const(m_runs)) {
        QTreeWidgetItem* row = rowOf(run.settings.method);
        const auto quality = truth.isEmpty() ? std::nullopt : measureRun(run, truth);
        row->setText(Measured, quality ? QString::number(quality->roc.auc, 'f', 3) : QString());
        row->setText(Rate, percentText(positiveRate(run.logits, run.threshold)));
        row->setText(Time, durationText(std::max(1.0, run.training.seconds)));
        row->setText(Note, standingsOf({run}).isEmpty() ? tr("no estimate") : QString());
    }
    QTreeWidgetItem* current = m_table->currentItem();
    int place = 0;
    for (const Standing& standing : standingsOf(m_runs)) {
        QTreeWidgetItem* row = rowOf(m_runs.at(standing.run).settings.method);
        m_table->insertTopLevelItem(place,
                                    m_table->takeTopLevelItem(m_table->indexOfTopLevelItem(row)));
        row->setText(Place, QString::number(++place));
        row->setText(Estimated, QString::asprintf("%.3f ± %.3f", standing.auc, standing.error));
        if (place > 1) {
            row->setText(Note,
                         standing.clearlyBehind ? tr("behind the first") : tr("too close to call"));
        }
    }
    m_table->setCurrentItem(current);
    // Qt repaints only the changed cells of rows that have moved.
    m_table->viewport()->update();
    m_remark->setText(remarkOn(m_runs));
    showCharts();
}

void MethodsDialog::showCharts()
{
    QList<NamedRun> named;
    for (const Run& run : std::as_const(m_runs)) {
        if (const QTreeWidgetItem* row = rowOf(run.settings.method)) {
            named << NamedRun{row->text(Title), &run, row == m_table->currentItem()};
        }
    }
    m_use->setEnabled(m_table->currentItem() != nullptr);
    m_roc->setData(rocOverlay(named, m_session->task()));
    m_rate->setData(rateOverlay(named, m_session->task()));
}

} // namespace kindred
