#pragma once

#include "session/tasksession.h"
#include "ui/widgets/banner.h"

#include <QScrollArea>

class QComboBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace kindred {

class OptionForm;

/// The settings of the next run, and what the one on show found.
class RunPanel : public QScrollArea {
    Q_OBJECT

public:
    RunPanel(TaskSession& session, Banner& banner);

    /// Starts a run, unless something in the form is wrong.
    void run();
    QSize sizeHint() const override { return {290, 300}; }

Q_SIGNALS:
    /// Its advanced part was opened or closed.
    void unfolded(bool open);

private:
    QWidget* makeAdvanced();
    void load();
    void makeDecisionFields();
    void showGroupBy(const QString& groupBy);
    void onGroupByChosen();
    void showMethods(const RunSettings& settings);
    void onMethodChosen();
    void showMethodOptions(const Settings& values);
    void showEncoderOptions(const Settings& values);
    void onEncoderEdited();
    Result<> apply();
    void applyOrComplain();
    void showResult();

    TaskSession* m_session;
    Banner* m_banner;
    QComboBox* m_method;
    QLineEdit* m_prior;
    QComboBox* m_groupBy;
    QLineEdit* m_falseFlags;
    QFormLayout* m_form = nullptr;
    QComboBox* m_encoder;
    QComboBox* m_detail;
    QSpinBox* m_seed;
    OptionForm* m_methodOptions;
    OptionForm* m_encoderOptions;
    /// Whether those are the options of the encoder none.
    bool m_onPixels = false;
    /// Whether the features come from files, which have no options.
    bool m_onFiles = false;
    QLabel* m_result;
    LatestJob m_resultJob;
    bool m_loading = false;
    bool m_applying = false;
};

} // namespace kindred
