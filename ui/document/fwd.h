// The shared state that panels take by reference, declared for their headers.
#pragma once

namespace rs {

class AnalysisSession;
class Browsing;
class ChosenFunction;
class ColumnLayout;
class CurrentRecord;
class Document;
class Filtering;
class FindingBoard;
class Labelling;
class ModelSession;
class Sorting;
class Tagging;
class TaskSource;
class UserTask;
struct Annotations;
struct TaskInputs;

}  // namespace rs
