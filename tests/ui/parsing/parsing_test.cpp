#include <QComboBox>
#include <QDropEvent>
#include <QMimeData>

#include "tests/ui/shell/tools_fixture.h"
#include "ui/widgets/findings_view.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Parsing = ToolsTest;

constexpr const char* kPeopleSpec =
    "{'id': tf.io.FixedLenFeature([], tf.int64),\n 'age': tf.io.FixedLenFeature([], tf.float32)}";

TEST_F(Parsing, APastedSpecLeadsToTheRejectedRecordsAndBack) {
  openRecords(people());
  trigger("trySpec");
  paste("specText", kPeopleSpec);
  EXPECT_EQ(textOf("specVerdict"), "TensorFlow would reject 2 of 200 undamaged records because of `age`.");
  EXPECT_THAT(column("specTable", 0), ElementsAre("age", "id", "<b>name"));
  EXPECT_THAT(column("specTable", 3), ElementsAre("2 records", "none", ""));
  clickItem("specTable", 0);
  EXPECT_THAT(listed(), ElementsAre(7, 150));
  trigger("back");
  EXPECT_EQ(listed().size(), 200);
  EXPECT_TRUE(find<QWidget>("specTable").isVisible());
}

TEST_F(Parsing, TheVerdictNamesWhatWasNotJudged) {
  openRecords(people());
  trigger("trySpec");
  paste("specText",
        "row = tf.io.parse_example(r, {'id': tf.io.FixedLenFeature([], tf.int64)})\ntf.gather(t, row['id'])");
  EXPECT_THAT(textOf("specVerdict"), HasSubstr("as far as was judged. Not judged: `tf.gather` on line 2."));
  EXPECT_EQ(column("specTable", 3).front(), "not fully judged");
}

TEST_F(Parsing, ASpecIsTheStandardUntilItIsCleared) {
  const auto findings = [this] {
    std::vector<std::string> all;
    for (const FindingPtr& each : workspace().findings.all())
      all.push_back(ruleName(each->rule) + " " + std::string(severityName(each->severity)));
    return all;
  };
  openRecords(people());
  const auto before = findings();
  trigger("trySpec");
  paste("specText", kPeopleSpec);
  EXPECT_THAT(findings(), ElementsAre("spec-mismatch error", "missing-feature note"));
  press("clearSpec");
  EXPECT_EQ(findings(), before);
}

TEST_F(Parsing, MarksTheLineThatCannotBeRead) {
  openRecords(people());
  trigger("trySpec");
  paste("specText",
        "spec = {\n 'id': tf.io.FixedLenFeature([], tf.int64),\n 'age': tf.io.FixedLenFeature([SIZE], tf.float32)}");
  EXPECT_THAT(textOf("specVerdict"), HasSubstr("SIZE"));
  const auto marks = find<QPlainTextEdit>("specText").extraSelections();
  ASSERT_EQ(marks.size(), 1);
  EXPECT_EQ(marks[0].cursor.blockNumber(), 2);
}

TEST_F(Parsing, UsesAllOfASpecTooLongToShow) {
  openRecords(people());
  trigger("trySpec");
  paste("specText", QString("# filler\n").repeated(20'000) + kPeopleSpec);
  EXPECT_THAT(textOf("specVerdict"), HasSubstr("reject 2 of 200"));
}

TEST_F(Parsing, OffersASchemaBesideTheDataAndTakesADroppedScript) {
  scratch.write("schema.pbtxt", "feature { name: 'id' type: INT }");
  openRecords(people());
  EXPECT_THAT(banner("specBanner"), HasSubstr("schema.pbtxt lies beside"));
  find<Banner>("specBanner").findChild<QPushButton*>()->click();
  settle();
  EXPECT_THAT(textOf("specVerdict"), HasSubstr("would accept all 200"));

  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(scratch.write("input.py", kPeopleSpec).c_str())});
  QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QApplication::sendEvent(window.get(), &drop);
  settle();
  EXPECT_THAT(textOf("specVerdict"), HasSubstr("reject 2 of 200"));
}

TEST_F(Parsing, ASpecWaitsForTheIndexAndGoesWithItsDataset) {
  workspace().document.open({scratch.write("data.tfrecord", framed(people()))});
  window->trySpec(scratch.write("input.py", kPeopleSpec));
  settle();
  EXPECT_THAT(textOf("specVerdict"), HasSubstr("reject 2 of 200"));
  open(scratch.write("other.tfrecord", framed({example({{"n", ints({1})}})})));
  EXPECT_EQ(textOf("specVerdict"), "");
  EXPECT_TRUE(workspace().findings.all().empty());
}

TEST_F(Parsing, TheCodeFollowsDecodeAs) {
  std::vector<std::string> payloads;
  for (char id = 0; id < 30; ++id) payloads.push_back(example({{"pixels", strings({std::string(783, '\x80') + id})}}));
  openRecords(payloads);
  trigger("copyParsingCode");
  settle();
  EXPECT_THAT(clipboard(), HasSubstr("def load("));
  EXPECT_THAT(clipboard(), Not(HasSubstr("[14, 56]")));
  EXPECT_THAT(banner("outputBanner"), HasSubstr("on the clipboard"));

  workspace().document.setView("pixels", *View::parse("uint8[14,56]"));
  settle();
  trigger("copyParsingCode");
  settle();
  EXPECT_THAT(clipboard(), HasSubstr("[14, 56]"));

  trigger("showParsingCode");
  find<QComboBox>("codeForm").setCurrentIndex(1);
  press("saveCode");
  answerFileDialog(scratch / "saved.pbtxt");
  EXPECT_THAT(readFile(scratch / "saved.pbtxt", 9999).value_or(""), HasSubstr("name: \"pixels\""));
}

TEST_F(Parsing, AnErrorLeadsToItsRecordsOrClearsTheData) {
  openRecords(people());
  trigger("explainError");
  paste("errorText",
        "Traceback:\nInvalidArgumentError: Feature: age (data type: float) is required but could not be found.");
  auto& causes = find<FindingsView>("causes");
  EXPECT_THAT(causes.findChild<QPlainTextEdit*>()->toPlainText().toStdString(), HasSubstr("default_value"));
  causes.findChild<QPushButton*>("showFindingRecords")->click();
  settle();
  EXPECT_THAT(listed(), ElementsAre(7, 150));
  trigger("back");
  EXPECT_TRUE(causes.isVisible());

  paste("errorText", "DataLossError: corrupted record at 1234");
  const auto* conclusion = causes.findChild<QLabel*>("noFindings");
  EXPECT_TRUE(conclusion->isVisible());
  EXPECT_THAT(conclusion->text().toStdString(), HasSubstr("Every checksum of these 200 records holds"));
}

}  // namespace
}  // namespace rs::test
