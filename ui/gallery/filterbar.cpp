#include "ui/gallery/filterbar.h"

#include "base/errors.h"
#include "base/words.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QRandomGenerator>
#include <QSettings>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

namespace {

constexpr auto kFoldKey = "gallery/fold"_L1;

} // namespace

FilterBar::FilterBar(TaskSession& session, const GalleryModel& model)
    : m_session(&session), m_model(&model),
      m_name(addField("nameFilter", u"Name"_s,
                      u"Part of a file's name, or a pattern with * and ? (Ctrl+F)"_s)),
      m_label(new QComboBox),
      m_score(addField("scoreFilter", u"Score"_s, u"0.2 to 0.8, > 0.5 or < 0.1"_s)),
      m_date(addField(
          "dateFilter", u"Date"_s,
          u"2024, 2024-05-31 or 2023 to 2024-05: when taken, or else when the file was changed"_s)),
      m_random(new QCheckBox(u"Random"_s)), m_fold(new QCheckBox(u"Fold"_s)), m_count(lineLabel()),
      m_clear(new QToolButton)
{
    m_label->setObjectName("labelFilter");
    m_label->setAccessibleName(u"Filter by label"_s);
    m_random->setObjectName("random");
    m_random->setToolTip(plainTip(
        u"Show all images in a random order (S). Picks made there estimate the prior best."_s));
    m_fold->setObjectName("fold");
    m_fold->setToolTip(plainTip(
        u"Put the images of a group in one cell, as a stack. O opens it. A key labels only the image on top."_s));
    m_fold->setChecked(QSettings().value(kFoldKey, true).toBool());
    m_count->setObjectName("shownCount");
    m_count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_clear->setObjectName("clearFilter");
    m_clear->setText(u"Show all"_s);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 3, 6, 3);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_name, m_label, m_score, m_date, m_random, m_fold}) {
        layout->addWidget(widget);
    }
    layout->addWidget(m_count, 1);
    layout->addWidget(m_clear);
    setFocusProxy(m_name);

    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(250));
    m_pause.callOnTimeout(this, &FilterBar::apply);
    const auto applyAndLeave = [this] {
        apply();
        Q_EMIT left();
    };
    connect(m_label, &QComboBox::activated, this, applyAndLeave);
    connect(m_random, &QCheckBox::toggled, this, applyAndLeave);
    connect(m_fold, &QCheckBox::toggled, this, applyAndLeave);
    connect(m_fold, &QCheckBox::toggled, this,
            [](bool fold) { QSettings().setValue(kFoldKey, fold); });
    connect(m_clear, &QToolButton::clicked, this, &FilterBar::clear);
    connect(&model, &GalleryModel::refilled, this, &FilterBar::recount);
    connect(&session, &TaskSession::taskChanged, this, &FilterBar::nameLabels);
    connect(&session, &TaskSession::opened, this, &FilterBar::clear);
}

QLineEdit* FilterBar::addField(const char* name, const QString& title, const QString& help)
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(title);
    field->setAccessibleName(u"Filter by "_s + title.toLower());
    field->setToolTip(plainTip(help));
    field->setMaximumWidth(fontMetrics().horizontalAdvance(u"2023 to 2024-05"_s));
    connect(field, &QLineEdit::textEdited, &m_pause, qOverload<>(&QTimer::start));
    connect(field, &QLineEdit::editingFinished, this, &FilterBar::apply);
    return field;
}

void FilterBar::nameLabels()
{
    const Task task = m_session->task();
    m_label->clear();
    m_label->addItem(u"Any label"_s);
    const QList<std::pair<Label, QString>> names{
        {Label::None, u"Unlabeled"_s},
        {Label::Positive, task == Task::Find ? u"Picked"_s : u"Shifted"_s},
        {Label::Negative, task == Task::Find ? u"Not this"_s : u"Not shifted"_s},
        {Label::Vetoed, u"Vetoed"_s}};
    for (const auto& [label, name] : names) {
        m_label->addItem(name, int{std::to_underlying(label)});
    }
    apply();
}

void FilterBar::setFolder(const QString& folder)
{
    m_folder = folder;
    apply();
}

void FilterBar::setChosen(const Items& items, const QString& name)
{
    m_chosen = std::make_shared<QSet<ItemId>>(items.begin(), items.end());
    m_chosenName = name;
    apply();
}

void FilterBar::clear()
{
    m_chosen.reset();
    for (QLineEdit* field : {m_name, m_score, m_date}) {
        field->clear();
    }
    m_label->setCurrentIndex(0);
    setFolder({});
    Q_EMIT cleared();
    Q_EMIT left();
}

void FilterBar::toggleRandom()
{
    m_random->toggle();
}

void FilterBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape) {
        clear();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ||
               event->key() == Qt::Key_Down) {
        Q_EMIT left();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void FilterBar::apply()
{
    m_pause.stop();
    const auto scores = parseScores(m_score->text());
    const auto dates = parseDates(m_date->text());
    const auto sound = scores.and_then([&](const auto&) { return dates; });
    m_mistake = sound ? QString() : messageOf(sound.error());

    GalleryModel::Choice choice{.filter = {.folder = m_folder,
                                           .name = m_name->text().trimmed(),
                                           .score = scores.value_or(std::nullopt),
                                           .date = dates.value_or(std::nullopt),
                                           .chosen = m_chosen},
                                .fold = m_fold->isChecked()};
    if (m_label->currentIndex() > 0) {
        choice.filter.label = static_cast<Label>(m_label->currentData().toInt());
    }
    if (m_random->isChecked()) {
        const quint32 seed = m_model->choice().shuffle;
        choice.shuffle = seed == 0 ? QRandomGenerator::global()->generate() | 1U : seed;
    }
    if (choice != m_model->choice()) {
        Q_EMIT chosen(choice);
    }
    recount();
}

void FilterBar::recount()
{
    const qsizetype images = m_model->cells().imageCount();
    const qsizetype hidden = m_model->hidden();
    QString text = hidden > 0 ? u"%1 of %2"_s.arg(countText(images), countText(images + hidden))
                              : countText(images, u"image"_s);
    if (images > m_model->rowCount()) {
        text += u" in "_s + countText(m_model->rowCount(), u"cell"_s);
    }
    if (!m_folder.isEmpty()) {
        text += u", from “%1”"_s.arg(fileNameOf(m_folder));
    }
    if (m_chosen) {
        text += u", from “%1”"_s.arg(m_chosenName);
    }
    m_count->setText(m_mistake.isEmpty() ? text : m_mistake);
    m_clear->setVisible(m_model->choice().filter != Filter());
    m_random->setEnabled(m_model->view() == View::All);
    m_fold->setVisible(m_session->task() == Task::Find);
}

} // namespace kindred
